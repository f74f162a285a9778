"""`check` beside conftest, and beside the engine's `show -json`."""

import json
import shutil
import time
from pathlib import Path

from estates import POLICY, PROJECT, consumer, resources, write
from timing import YIAC, medians, row, run, table


def policies(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    for count, rounds in [(25, 21), (5000, 5)]:
        root = consumer(top / f"policies-{count}", [resources(count, bad=25)])
        run(YIAC, "run", "--", "plan", "-out=saved", cwd=root)
        started = time.perf_counter()
        (root / "plan.json").write_text(run(YIAC, "run", "--", "show", "-json", "saved", cwd=root))
        shown = time.perf_counter() - started
        shutil.rmtree(root / "environments")
        (root / "environments").mkdir()
        compare_policies(root, count, rounds, shown)


def compare_policies(root: Path, count: int, rounds: int, shown: float) -> None:
    shutil.copytree(PROJECT / "policies", root / "rules", ignore=shutil.ignore_patterns("*_test.*"))
    write(root / "data/data.json", {"yiac": {"policy": POLICY}})

    def ours() -> str:
        return run(YIAC, "check", "plan.json", "--format=markdown", cwd=root, codes=(3,))

    def theirs() -> str:
        flags = ["--all-namespaces", "-p", "rules", "-d", "data", "-o", "json"]
        return run("conftest", "test", *flags, "plan.json", cwd=root, codes=(1,))

    report = json.loads(run(YIAC, "check", "plan.json", "--format=json", cwd=root, codes=(3,)))
    found = [it["message"] for it in report["stacks"][0]["findings"] if it["blocking"]]
    failures = [it["msg"] for result in json.loads(theirs()) for it in result.get("failures", [])]
    assert found and sorted(found) == sorted(failures), (len(found), len(failures))
    mine, peer = medians(rounds, ours, theirs)
    row(f"`check`, {count:,} changes", mine, "conftest", peer)
    row("the same", mine, "`show -json`", shown)
