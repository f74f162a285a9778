"""One stack that is large, and a repository that is."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from commands import measure
from estates import consumer, networked, write
from timing import YIAC, medians, row, run, table

TEXT = "".join(f"line {n:06} of a script, with ${{a}} in it\n" for n in range(25_000))
DOCUMENT = {f"key{n}": f"value number {n:06}" for n in range(30_000)}


def bare(root: Path) -> None:
    run("tofu", "plan", "-out=plan", cwd=root)
    run("tofu", "show", "-json", "plan", cwd=root)


def values(top: Path) -> None:
    """A value of 1 MB, beside the engine's own `file()`, with a type that needs no provider."""
    table("Work", "`yiac`", "Peer", "Ratio")
    for name, written, text in [
        ("`!file`", "!file text", TEXT),
        ("text in the YAML", json.dumps(TEXT), TEXT),
        ("`!json`", f"!json {json.dumps(DOCUMENT)}", json.dumps(DOCUMENT)),
    ]:
        root = consumer(top / f"value-{len(name)}-{len(written)}", [], providers={})
        stack, by_hand = root / "environments/aws/dev/app", root / "by-hand"
        write(
            stack / "resources.yaml",
            f"resource.terraform_data: {{a: {{input: {written}}}}}",
        )
        write(
            by_hand / "main.tf",
            'resource "terraform_data" "a" { input = file("text") }',
        )
        write(stack / "text", text)
        write(by_hand / "text", text)
        assert "1 to create" in run(YIAC, "plan", cwd=root)
        ours, peer = medians(3, partial(run, YIAC, "plan", cwd=root), partial(bare, by_hand))
        row(f"Plan with 1 MB of {name}", ours, "`file()`", peer)


def entries(top: Path) -> None:
    """One stack of the catalog's subnets, which all name one network."""
    table("Module entries", "Plan", "Beside 500")
    times = []
    for count in [1, 500, 5000]:
        subnets = {
            f"s{n}": {
                "vpc_name": "main",
                "cidr_block": f"10.0.{n // 16 % 256}.{n % 16 * 16}/28",
            }
            for n in range(count)
        }
        stack: dict[str, Any] = {"aws_vpc": {"main": {"cidr_block": "10.0.0.0/16"}}}
        root = consumer(top / f"entries-{count}", [stack | {"aws_subnet": subnets}])
        times += medians(1, partial(run, YIAC, "plan", cwd=root))
        # The first only fills the store.
        if count > 1:
            print(
                f"| {count:,} | {times[-1]:.1f} s | {times[-1] / times[1]:.1f}x |",
                flush=True,
            )


def memory(top: Path) -> None:
    root = consumer(top / "memory", networked(10_000))
    assert run(YIAC, "validate", cwd=root).startswith("10000 stacks")
    seconds, kib = sorted(measure("validate", root) for _ in range(3))[1]
    table("Work", "Time", "Peak memory")
    print(
        f"| `validate` on 10,000 stacks | {seconds:.2f} s | {kib // 1024:,} MB |",
        flush=True,
    )
