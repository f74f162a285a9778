"""The commands that have no peer, small and large."""

import os
import subprocess
import time
from functools import partial
from pathlib import Path

from estates import commit, consumer, networked
from timing import YIAC, medians, run, table

SIZES = [40, 1000, 10000]
COMMANDS = [
    "validate",
    "list",
    "list --changed-since HEAD",
    "render aws/e0/s1",
    "graph",
    "diff aws/e0 aws/e1",
    "inspect",
    "schema",
    "modules",
]


def measure(command: str, root: Path) -> tuple[float, int]:
    started = time.perf_counter()
    process = subprocess.Popen([YIAC, *command.split()], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - started, usage.ru_maxrss


def commands(top: Path) -> None:
    roots = [consumer(top / f"commands-{count}", networked(count)) for count in SIZES]
    for root, count in zip(roots, SIZES, strict=True):
        commit(root)
        assert run(YIAC, "validate", cwd=root).startswith(f"{count} stacks")
    table("Command", *(f"{count:,} stacks" for count in SIZES))
    for command in COMMANDS:
        runs = [sorted(measure(command, root) for _ in range(3))[1] for root in roots]
        # A small peak is hidden by this script's own, which a child inherits.
        cells = [f"{runs[0][0]:.2f} s"]
        cells += [f"{seconds:.2f} s, {kib // 1024:,} MB" for seconds, kib in runs[1:]]
        print(f"| `{command}` | {' | '.join(cells)} |", flush=True)


def lifecycle(top: Path) -> None:
    """With the engine's built-in type, so that no provider's time hides ours."""
    stack = {"resource.terraform_data": {f"r{n}": {"input": n} for n in range(50)}}
    roots = {
        f"{engine}, {count}": consumer(
            top / f"{engine}-{count}", [stack] * count, engine={"name": engine}, providers={}
        )
        for engine in ["opentofu", "terraform"]
        for count in [4, 40]
    }
    table("Command", *(f"{name} stacks" for name in roots))
    for command in ["apply --yes", "plan", "drift --dry-run", "output", "destroy --yes"]:
        times = medians(1, *(partial(run, YIAC, *command.split(), cwd=it) for it in roots.values()))
        print(f"| `{command}` | {' | '.join(f'{it:.1f} s' for it in times)} |", flush=True)
