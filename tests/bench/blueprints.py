"""Stacks from blueprints, beside the same stacks written out."""

from functools import partial
from pathlib import Path

from estates import consumer, folder, write
from timing import YIAC, medians, run, table

STACKS = 1000
ZONES = 25
QUEUES = 24

MANIFEST = """
inputs:
  prefix: {type: string, default: !sub "${yiac.env}-${yiac.stack}"}
  retention: {type: number}
  subnets: {type: map(string)}
"""


def entries(prefix: str, retention: str, subnets: str) -> str:
    """A VPC, its subnets and some queues: 50 entries. The arguments are YAML."""
    queues = "".join(
        f"  q{n}: {{name: {prefix.replace('@', str(n))}, message_retention_seconds: {retention}}}\n"
        for n in range(QUEUES)
    )
    vpc = "aws_vpc:\n  main: {cidr_block: 10.0.0.0/16}\n"
    return f"{vpc}aws_subnet:\n{subnets}resource.aws_sqs_queue:\n{queues}"


def written_out(root: Path) -> Path:
    subnets = "".join(
        f"  app-z{n}: {{vpc_name: main, cidr_block: 10.0.{n}.0/24}}\n" for n in range(ZONES)
    )
    for at in range(STACKS):
        text = entries(f"{folder(at).replace('/', '-')}-@", str(60 + at), subnets)
        write(root / f"environments/aws/{folder(at)}/resources.yaml", text)
    return consumer(root, [])


def from_blueprints(root: Path) -> Path:
    loop = "  app: {for_each: !var subnets, vpc_name: main, cidr_block: !var each.value}\n"
    write(root / "blueprints/app/blueprint.yaml", MANIFEST)
    write(
        root / "blueprints/app/resources.yaml",
        entries('!sub "${prefix}-@"', "!var retention", loop),
    )
    environments: dict[str, dict[str, object]] = {}
    for at in range(STACKS):
        environment, stack = folder(at).split("/")
        used = {"blueprint": "app", "with": {"retention": 60 + at}}
        environments.setdefault(environment, {})[stack] = used
    for environment, stacks in environments.items():
        write(root / f"environments/aws/{environment}/common_vars.yaml", {"use": stacks})
    return consumer(root, [], vars={"subnets": {f"z{n}": f"10.0.{n}.0/24" for n in range(ZONES)}})


def blueprints(top: Path) -> None:
    roots = [written_out(top / "written/infra"), from_blueprints(top / "blueprints/infra")]
    # `inspect` hashes each part of every stack, so equal answers mean equal stacks.
    written, expanded = (run(YIAC, "inspect", cwd=root) for root in roots)
    assert written == expanded
    table(f"{STACKS:,} stacks of 50 entries", "Written out", "From a blueprint", "Ratio")
    for command in ["validate", "list"]:
        plain, ours = medians(11, *(partial(run, YIAC, command, cwd=root) for root in roots))
        print(f"| `{command}` | {plain:.2f} s | {ours:.2f} s | {ours / plain:.2f} |", flush=True)
