"""`plan` beside the bare engine and beside Terragrunt."""

import json
import os
import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import clouds
from estates import consumer, resources, unit, write
from timing import YIAC, medians, row, run, table

# Types that need only a name.
NAMED = [
    "athena_workgroup",
    "backup_vault",
    "cloudwatch_event_bus",
    "api_gateway_rest_api",
    "codedeploy_app",
    "ecr_repository",
    "ecs_cluster",
    "elastic_beanstalk_application",
    "glacier_vault",
    "glue_catalog_database",
    "iam_group",
    "iam_user",
    "iot_thing",
    "iot_thing_group",
    "route53_zone",
    "scheduler_schedule_group",
    "secretsmanager_secret",
    "ses_configuration_set",
    "cognito_user_pool",
    "kinesis_video_stream",
    "api_gateway_api_key",
    "appconfig_application",
]


def plan(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    four = [resources(24, stack=at) for at in range(4)]
    compare_plans(consumer(top / "one", four[:1]), "1 AWS stack")
    compare_plans(consumer(top / "four", four), "4 AWS stacks")
    terraform = consumer(top / "terraform", four, engine={"name": "terraform"})
    compare_plans(terraform, "4 AWS stacks", "terraform")
    with clouds.s3() as settings:
        compare_plans(consumer(top / "s3", four, **settings), "4 AWS stacks, s3 state")
    with clouds.azure() as settings:
        groups = {f"r{n}": {"name": f"r{n}", "location": "westeurope"} for n in range(24)}
        root = consumer(
            top / "azure", [{"resource.azurerm_resource_group": groups}] * 4, **settings
        )
        compare_plans(root, "4 Azure stacks")


def creates(root: Path) -> list[int]:
    report = json.loads(run(YIAC, "plan", "--format=json", cwd=root))
    return [stack["counts"]["create"] for stack in report["stacks"]]


def compare_plans(root: Path, work: str, engine: str = "tofu") -> None:
    def bare(folder: Path) -> int:
        shutil.rmtree(folder / ".terraform", ignore_errors=True)
        run(engine, "init", cwd=folder)
        run(engine, "plan", "-lock=false", "-out=saved", cwd=folder)
        shown = json.loads(run(engine, "show", "-json", "saved", cwd=folder))
        return len(shown["resource_changes"])

    def theirs() -> list[int]:
        with ThreadPoolExecutor(len(stacks)) as pool:
            return list(pool.map(bare, [root / "bare" / stack for stack in stacks]))

    stacks = run(YIAC, "list", cwd=root).split()
    for stack in stacks:
        rendered = json.loads(run(YIAC, "render", stack, cwd=root))
        write(root / "bare" / stack / "main.tf.json", rendered)
    assert creates(root) == theirs() == [24] * len(stacks)
    mine, peer = medians(3, lambda: creates(root), theirs)
    row(f"Plan {work}", mine, f"`{engine}`", peer)


def overhead(top: Path) -> None:
    """A script in front of the engine logs when each of its commands begins and ends."""
    root, log, path = consumer(top / "overhead", [resources(24)]), top / "log", os.environ["PATH"]
    script = top / "bin/tofu"
    script.parent.mkdir()
    script.write_text(
        f'#!/bin/bash\nfrom=$EPOCHREALTIME\n{shutil.which("tofu")} "$@"\ncode=$?\n'
        f'echo "$from $EPOCHREALTIME $2" >>{log}\nexit $code\n'
    )
    script.chmod(0o755)

    def added() -> float:
        log.write_text("")
        (whole,) = medians(1, lambda: creates(root))
        calls = [line.split(" ") for line in log.read_text().splitlines()]
        needed = [float(b) - float(a) for a, b, name in calls if name in ("init", "plan", "show")]
        return whole - sum(needed)

    os.environ["PATH"] = f"{script.parent}:{path}"
    creates(root)
    table("Work", "`yiac`", "Peer", "Ratio")
    row("Added to one stack's plan", statistics.median(added() for _ in range(5)))
    os.environ["PATH"] = path


def terragrunt(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    named = {f"resource.aws_{kind}": {"r": {"name": "example"}} for kind in NAMED}
    for stack in [resources(24), resources(24) | named]:
        compare_units(consumer(top / f"terragrunt-{len(stack)}", [stack]))


def compare_units(root: Path) -> None:
    """Splits the rendered root into one unit for each type."""
    whole = json.loads(run(YIAC, "render", "aws/e0/s0", cwd=root))
    shared = {"terraform": {"required_providers": whole["terraform"]["required_providers"]}}
    for kind, entries in whole["resource"].items():
        unit(
            root / "units" / kind,
            shared | {"provider": whole["provider"], "resource": {kind: entries}},
        )
    expected = creates(root)

    def theirs() -> None:
        flags = [
            "--non-interactive",
            f"--parallelism={os.cpu_count()}",
            f"--json-out-dir={root}/json",
        ]
        run(
            "terragrunt",
            "run",
            "--all",
            *flags,
            f"--out-dir={root}/saved",
            "plan",
            cwd=root / "units",
        )

    mine, peer = medians(3 if len(whole["resource"]) < 10 else 1, lambda: creates(root), theirs)
    plans = [json.loads(path.read_text()) for path in (root / "json").rglob("*.json")]
    assert expected == [sum(len(it["resource_changes"]) for it in plans)]
    row(
        f"Plan one stack of {len(whole['resource'])} AWS types",
        mine,
        "Terragrunt",
        peer,
    )
