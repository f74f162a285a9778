"""Runs commands, times them, and prints the table's rows."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

YIAC = sys.argv[1]


def run(*command: str | Path, cwd: Path, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode not in codes:
        sys.exit(f"{command} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def medians(rounds: int, *works: Callable[[], object]) -> list[float]:
    """Takes the works in turn, so that a noisy moment falls on all of them."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            started = time.perf_counter()
            work()
            taken.append(time.perf_counter() - started)
    return [statistics.median(taken) for taken in times]


def row(work: str, ours: float, peer: str = "", theirs: float = 0) -> None:
    versus = f"{peer} {theirs:.3f} s | {theirs / ours:.1f}x" if peer else "|"
    print(f"| {work} | {ours:.3f} s | {versus} |", flush=True)


def table(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
