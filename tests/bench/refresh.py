"""One line changed in a large stack that is applied, on a local AWS that answers slowly."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock
from urllib.request import urlopen

from clouds import serve
from estates import write
from jobs import Repository
from plans import by_hand, render
from timing import YIAC, run, table

SIZE = 500
DELAY = 0.1
ROLES = {"plan_role": "plan", "apply_role": "apply"}
ACCOUNT = {"id": "123456789012", "region": "eu-west-1"} | ROLES


def write_stack(root: Path, first_value: str) -> None:
    names = [f"r{n}" for n in range(SIZE // 2)]
    parameters = {it: {"name": it, "type": "String", "insecure_value": "same"} for it in names}
    parameters["r0"]["insecure_value"] = first_value
    groups = {it: {"name": it} for it in names}
    entries = {
        "resource.aws_ssm_parameter": parameters,
        "resource.aws_cloudwatch_log_group": groups,
    }
    write(root / "environments/lab/dev/large/resources.yaml", entries)


def refresh(top: Path) -> None:
    with serve("aws.py") as (aws,), serve("github") as (github,):
        variables = {"AWS_ENDPOINT_URL": aws, "AWS_ENDPOINT_URL_STS": aws, "HTTP_PROXY": aws}
        with mock.patch.dict(os.environ, variables):
            compare(top, Repository(top / "refresh", github), aws)


def compare(top: Path, repository: Repository, aws: str) -> None:
    def requests() -> int:
        return len(json.load(urlopen(f"{aws}/_control/state"))["requests"])

    def measure(work: str, action: Callable[[], object]) -> None:
        before, started = requests(), time.perf_counter()
        action()
        taken = time.perf_counter() - started
        print(f"| {work} | {taken:.1f} s | {requests() - before} |", flush=True)

    def ours(scope: str) -> None:
        report = json.loads(run(YIAC, "plan", "--format=json", f"--refresh={scope}", cwd=root))
        assert len(report["stacks"][0]["changes"]) == 1

    def theirs() -> None:
        assert len(by_hand(top / "bare", "tofu")) == 1

    root = repository.root
    settings = json.loads((root / "config.yaml").read_text())
    write(root / "config.yaml", settings | {"aws_accounts": {"main": ACCOUNT}})
    write_stack(root, "old")
    repository.merge()
    write_stack(root, "new")
    write(top / "bare/main.tf.json", render(root, "lab/dev/large"))

    table("Work", "Time", "Requests")
    with mock.patch.dict(os.environ, AWS_ACCESS_KEY_ID="local", AWS_SECRET_ACCESS_KEY="local"):
        ours("changed")
        urlopen(f"{aws}/_control/seed", json.dumps({"delay": DELAY}).encode())
        measure("`tofu`", theirs)
        measure("`yiac plan`", lambda: ours("all"))
        measure("`yiac plan --refresh changed`", lambda: ours("changed"))
    measure("From merge to verified apply, under act", repository.merge)
    assert repository.statuses() == ["applied"]
    for job, seconds in repository.durations():
        print(f"| its job `{job}` | {seconds:.1f} s | |")
