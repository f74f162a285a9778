"""Counts the jobs, skipped checks and approvals of runs of the shipped workflows, under act."""

import json
import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.request import urlopen

import yaml

from clouds import serve
from estates import PROJECT, write
from timing import YIAC, run, table

# Runs at the start of each job. It notes the job, and approves it if it has a GitHub environment.
HOOK = """#!/bin/sh
echo "$GITHUB_JOB $2" >> "$(dirname "$0")/started"
echo "$GITHUB_JOB $(date +%s.%N)" >> "$(dirname "$0")/times"
[ -z "$2" ] || curl -sf "$GITHUB_API_URL/_control/seed" \\
  -d "{\\"approvals\\": [{\\"run_id\\": $GITHUB_RUN_ID, \\"environment\\": \\"$2\\"}]}"
"""


@dataclass
class Shape:
    in_a_row: int = 0
    skipped: int = 0


def shape(workflow: str, started: set[str], prefix: str = "") -> Shape:
    """GitHub lists a skipped call of another workflow as one check, whatever jobs it holds."""
    jobs = yaml.safe_load((PROJECT / workflow).read_text())["jobs"]
    ends: dict[str, int] = {}
    skipped = 0
    for name, job in jobs.items():
        if "uses" in job and any(it.startswith(f"{prefix}{name}-") for it in started):
            own = shape(job["uses"], started, f"{prefix}{name}-")
        else:
            own = Shape(in_a_row=1) if prefix + name in started else Shape(skipped=1)
        needs = job.get("needs", [])
        needs = [needs] if isinstance(needs, str) else needs
        ends[name] = own.in_a_row + max((ends[need] for need in needs), default=0)
        skipped += own.skipped
    return Shape(max(ends.values()), skipped)


class Repository:
    """A consumer on the local GitHub."""

    def __init__(self, top: Path, github: str) -> None:
        self.top, self.root, self.github, self.runs = top, top / "consumer", github, 0
        write(top / "hook", HOOK)
        (top / "hook").chmod(0o755)
        write(self.root / "config.yaml", {"backend": {"type": "local", "key": "jobs"}})
        write(self.root / ".github/workflows/iac.yml", (PROJECT / "workflows/iac.yml").read_text())
        self.git("init", "-q", "--bare", "../remote.git")
        self.git("init", "-q", "--initial-branch=main")
        self.main = self.commit()
        self.git("push", "-q", "../remote.git", "main")
        protected = {"name": "lab-dev", "reviewers": ["reviewer"], "branches": ["main"]}
        self.seed(environments=[protected])

    def git(self, *words: str) -> str:
        author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        return run("git", *author, *words, cwd=self.root).strip()

    def commit(self) -> str:
        self.git("add", ".")
        self.git("commit", "-qm", "change")
        return self.git("rev-parse", "HEAD")

    def seed(self, **state: object) -> None:
        urlopen(f"{self.github}/_control/seed", json.dumps(state).encode())

    def stack(self, name: str, inputs: dict[str, str]) -> None:
        entries = "".join(f"  {entry}: {{input: {value}}}\n" for entry, value in inputs.items())
        path = self.root / f"environments/lab/dev/{name}/resources.yaml"
        write(path, f"resource.terraform_data:\n{entries}")

    def merge(self) -> list[list[str]]:
        before, self.main = self.main, self.commit()
        self.git("push", "-q", "../remote.git", "main")
        self.seed(pushes=[{"before": before, "after": self.main}])
        return self.launch("push", self.main, {"ref": "refs/heads/main", "before": before})

    def pull_request(self) -> list[list[str]]:
        number, head = self.runs + 1, self.commit()
        trial = self.git("commit-tree", "HEAD^{tree}", "-p", self.main, "-p", head, "-m", "trial")
        self.git("push", "-q", "../remote.git", f"{trial}:refs/pull/{number}/merge")
        self.git("reset", "-q", "--hard", self.main)
        self.seed(pulls=[{"number": number, "head_sha": head, "head_ref": "change"}])
        pull = {
            "number": number,
            "head": {"sha": head, "ref": "change", "repo": {"full_name": "acme/infra"}},
            "base": {"ref": "main"},
        }
        return self.launch("pull_request", trial, {"pull_request": pull})

    def launch(self, event: str, sha: str, payload: dict[str, Any]) -> list[list[str]]:
        """Gives each job that ran, with its GitHub environment if it has one. The run must pass."""
        self.runs += 1
        write(self.top / "event.json", payload)
        write(self.top / "started", "")
        write(self.top / "times", "")
        options = [f"--github={self.github}", f"--binary={YIAC}", f"--run-id={self.runs}"]
        options += [f"--sha={sha}", "--state=act", "--remote=remote.git", "--payload=event.json"]
        with mock.patch.dict(os.environ, STANDIN_HOOK=str(self.top / "hook")):
            run(PROJECT / "tests/services/act", event, *options, cwd=self.top)
        return [line.split() for line in (self.top / "started").read_text().splitlines()]

    def durations(self) -> list[tuple[str, float]]:
        """Each job of the last run but its last, with the seconds until the next began."""
        starts = [line.split() for line in (self.top / "times").read_text().splitlines()]
        return [(job, float(end) - float(start)) for (job, start), (_, end) in pairwise(starts)]

    def statuses(self) -> list[str]:
        report = self.top / f"act/artifacts/{self.runs}/yiac-report/report.json"
        return [stack["status"] for stack in json.loads(report.read_text())["stacks"]]


def count(work: str, started: list[list[str]]) -> None:
    found = shape(".github/workflows/pipeline.yml", {job[0] for job in started})
    approvals = sum(len(job) > 1 for job in started)
    figures = f"{len(started)} | {found.in_a_row} | {found.skipped} | {approvals}"
    print(f"| {work} | {figures} |", flush=True)


def edit_layers(repository: Repository, word: str) -> None:
    """Each layer has a value of its own, and reads one that stays from the layer below."""
    base = "fixed"
    for name in ["network", "database", "app"]:
        repository.stack(name, {"base": base, "own": word})
        base = f"!ref {name}:resource.terraform_data.base.output"


def jobs(top: Path) -> None:
    table("Run", "Jobs", "Jobs in a row", "Skipped checks", "Approvals")
    with serve("github") as (github,):
        repository = Repository(top / "jobs", github)
        for size, work in [(1, "one stack"), (64, "64 stacks of 10 entries")]:
            for at in range(size):
                repository.stack(f"s{at}", {f"e{n}": "one" for n in range(10)})
            started = repository.pull_request()
            assert repository.statuses() == ["changes"] * size
            count(f"A pull request with {work}", started)

        for word, work in [
            ("one", "creates three layers"),
            ("two", "edits them, and no value between"),
        ]:
            edit_layers(repository, word)
            started = repository.merge()
            assert repository.statuses() == ["applied"] * 3
            count(f"A merge that {work}", started)
