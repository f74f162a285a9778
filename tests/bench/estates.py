"""Generates the repositories."""

import json
from pathlib import Path
from typing import Any

from timing import run

PROJECT = Path(__file__).parents[2]
POLICY = {
    "required_tags": ["owner"],
    "allowed_regions": ["eu-west-1"],
    "allowed_vm_skus": ["t3.*"],
    "naming": {"aws_s3_bucket": "acme-[a-z0-9-]+"},
}
# A plan that only creates asks AWS nothing.
OFFLINE = {
    "region": "eu-west-1",
    "access_key": "none",
    "secret_key": "none",
    "skip_credentials_validation": True,
    "skip_requesting_account_id": True,
}


def write(path: Path, content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))


def consumer(root: Path, stacks: list[dict[str, Any]], **settings: object) -> Path:
    """Twenty stacks to an environment."""
    defaults = {
        "backend": {"type": "local", "key": root.name},
        "providers": {"aws": OFFLINE},
        "common_tags": {"owner": "a"},
        "policy": POLICY,
    }
    write(root / "config.yaml", defaults | settings)
    for at, stack in enumerate(stacks):
        write(root / f"environments/aws/{folder(at)}/resources.yaml", stack)
    return root


def folder(at: int) -> str:
    return f"e{at // 20}/s{at % 20}"


def networked(count: int, entries: int = 50) -> list[dict[str, Any]]:
    """Half of a stack's entries are subnets, which name the network of its environment's first."""
    half = entries // 2
    subnets = {f"s{n}": {"vpc_name": "main", "cidr_block": f"10.0.{n}.0/24"} for n in range(half)}
    first = {"aws_vpc": {"main": {"cidr_block": "10.0.0.0/16"}}}
    return [
        {"aws_subnet": subnets}
        | (resources(half, stack=at) if at % 20 else first | resources(half - 1, stack=at))
        for at in range(count)
    ]


def resources(count: int, bad: int = 0, stack: int = 0) -> dict[str, Any]:
    """Eight types in turn. With `bad`, one in that many breaks a policy."""
    entries: dict[str, Any] = {}
    for n in range(count):
        # No two stacks may give one name.
        name = f"{stack}-{n}"
        ok = not bad or n % bad != 2
        source = "10.0.0.0/8" if ok else "0.0.0.0/0"
        rule = {
            "from_port": 22,
            "to_port": 22,
            "protocol": "tcp",
            "cidr_blocks": [source],
        }
        statement = {
            "Effect": "Allow",
            "Action": "s3:GetObject" if ok else "*",
            "Resource": "*",
        }
        policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
        kinds: list[tuple[str, dict[str, Any]]] = [
            ("s3_bucket", {"bucket": f"{'acme' if ok else 'other'}-{name}"}),
            ("sqs_queue", {"name": f"q{name}", "sqs_managed_sse_enabled": ok}),
            ("security_group", {"name": f"g{n}", "ingress": [rule]}),
            (
                "ebs_volume",
                {"availability_zone": "eu-west-1a", "size": 1, "encrypted": ok},
            ),
            ("iam_policy", {"name": f"p{name}", "policy": policy}),
            ("vpc", {"cidr_block": "10.0.0.0/16"}),
            ("sns_topic", {"name": f"t{name}", "kms_master_key_id": "alias/aws/sns"}),
            ("cloudwatch_log_group", {"name": f"l{name}"}),
        ]
        kind, arguments = kinds[n % len(kinds)]
        entries.setdefault(f"resource.aws_{kind}", {})[f"r{n}"] = arguments
    return entries


def commit(root: Path) -> None:
    author = [
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.com",
        "-c",
        "gc.auto=0",
    ]
    run("git", "init", "-q", cwd=root)
    run("git", "add", ".", cwd=root)
    run("git", *author, "commit", "-qm", "change", cwd=root)
    # As a clone has them.
    run("git", "repack", "-adq", cwd=root)


def unit(path: Path, module: dict[str, Any] | None, hcl: str = "inputs = {}") -> None:
    write(path / ("main.tf.json" if module else "main.tf"), module or "")
    (path / "terragrunt.hcl").write_text(hcl)
