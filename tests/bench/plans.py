"""`plan` beside the bare engine and beside Terragrunt. A plan that only creates asks no cloud."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest import mock

import clouds
from estates import consumer, resources, unit, write
from timing import YIAC, medians, row, run, table

SIZE = 24
ROUNDS = 3

UNIT = """
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/../state/unit.tfstate" }
}
"""


def plan(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    aws = [resources(SIZE, stack=at) for at in range(4)]
    compare_sizes(top, "AWS", aws)
    terraform = consumer(top / "terraform", aws[:1], engine={"name": "terraform"})
    compare(terraform, "1 AWS stack", creates, "terraform")
    with clouds.s3() as settings:
        compare(consumer(top / "s3", aws[:1], **settings), "1 AWS stack on s3 state", creates)
    with clouds.azure() as settings:
        groups = [
            {f"r{n}": {"name": f"group-{at}-{n}", "location": "westeurope"} for n in range(SIZE)}
            for at in range(4)
        ]
        azure = [{"resource.azurerm_resource_group": it} for it in groups]
        compare_sizes(top, "Azure", azure, **settings)
    topics = [{f"r{n}": {"name": f"topic-{at}-{n}"} for n in range(SIZE)} for at in range(4)]
    google = [{"resource.google_pubsub_topic": it} for it in topics]
    provider = {"project": "example", "access_token": "none"}
    compare_sizes(top, "Google", google, providers={"google": provider}, policy={})


def compare_sizes(top: Path, cloud: str, four: list[dict[str, Any]], **settings: object) -> None:
    compare(consumer(top / f"{cloud}-1", four[:1], **settings), f"1 {cloud} stack", creates)
    several = consumer(top / f"{cloud}-4", four, **settings)
    compare(several, f"4 {cloud} stacks, empty store", creates_with_empty_store)


def creates(root: Path) -> list[int]:
    report = json.loads(run(YIAC, "plan", "--format=json", cwd=root))
    return [stack["counts"]["create"] for stack in report["stacks"]]


def creates_with_empty_store(root: Path) -> list[int]:
    with tempfile.TemporaryDirectory() as store, mock.patch.dict(os.environ, YIAC_CACHE_DIR=store):
        return creates(root)


def by_hand(folder: Path, *program: str) -> list[dict[str, Any]]:
    """Runs `init`, `plan` and `show -json` as in a fresh clone, and gives the changes."""
    for name in [".terraform", ".terragrunt-cache"]:
        shutil.rmtree(folder / name, ignore_errors=True)
    run(*program, "init", cwd=folder)
    run(*program, "plan", "-lock=false", f"-out={folder}/saved", cwd=folder)
    shown = json.loads(run(*program, "show", "-json", f"{folder}/saved", cwd=folder))
    (folder / "saved").unlink()
    return [it for it in shown["resource_changes"] if it["change"]["actions"] != ["no-op"]]


def render(root: Path, stack: str) -> dict[str, Any]:
    rendered: dict[str, Any] = json.loads(run(YIAC, "render", stack, cwd=root))
    return rendered


def compare(root: Path, work: str, ours: Callable[[Path], list[int]], engine: str = "tofu") -> None:
    folders = []
    for stack in run(YIAC, "list", cwd=root).split():
        folders.append(root / "bare" / stack)
        write(folders[-1] / "main.tf.json", render(root, stack))

    def mine() -> None:
        assert ours(root) == [SIZE] * len(folders)

    def theirs() -> None:
        with ThreadPoolExecutor(len(folders)) as pool:
            assert all(len(it) == SIZE for it in pool.map(lambda it: by_hand(it, engine), folders))

    mine()
    taken, peer = medians(ROUNDS, mine, theirs)
    row(work, taken, f"`{engine}`", peer)


def existing(top: Path) -> None:
    """The one AWS stack of `plan`, as code that was there before."""
    table("Work", "`yiac`", "Peer", "Ratio")
    code = render(consumer(top / "rendered", [resources(SIZE)]), "aws/e0/s0")
    del code["terraform"]["backend"]
    write(top / "root/app/main.tf.json", code)
    compare_existing(top / "root", "A root module with a lock file", "terraform", "tofu")
    unit(top / "unit/app", code, UNIT)
    terragrunt = ["terragrunt", "run", "--non-interactive", "--tf-path=tofu", "--"]
    compare_existing(top / "unit", "A Terragrunt unit with a lock file", "terragrunt", *terragrunt)


def compare_existing(root: Path, work: str, kind: str, *program: str) -> None:
    write(root / "config.yaml", {"stacks": [{"path": "app", "environment": "dev", "kind": kind}]})

    def mine() -> None:
        assert creates(root) == [SIZE]

    def theirs() -> None:
        assert len(by_hand(root / "app", *program)) == SIZE

    # This writes the lock file.
    theirs()
    mine()
    taken, peer = medians(ROUNDS, mine, theirs)
    row(work, taken, f"`{program[0]}`", peer)
