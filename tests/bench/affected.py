"""`list --changed-since` beside `terragrunt find`."""

from functools import partial
from pathlib import Path

from estates import commit, consumer, folder, networked, unit, write
from timing import YIAC, medians, row, run, table

READER = 'dependency "a" { config_path = "../s0" }\ninputs = { vpc = dependency.a.outputs.id }'
ENTRIES = [10, 50]


def affected(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    for count in [20, 1000]:
        roots = [consumer(top / f"affected-{count}-{n}", networked(count, n)) for n in ENTRIES]
        units = top / f"units-{count}"
        for at in range(count):
            unit(units / folder(at), None, READER * (at % 20 > 0))
        adopted = {"path": "e*/*", "environment": "dev", "kind": "terragrunt"}
        write(units / "config.yaml", {"stacks": [adopted]})
        for root in [*roots, units]:
            commit(root)
        compare(roots, units, "e0/s1", "", f"one of {count:,} stacks")
        compare(roots, units, "e0/s0", "...", f"one of {count:,} stacks, and its 19 readers")


def compare(roots: list[Path], units: Path, changed: str, with_dependents: str, work: str) -> None:
    for root in roots:
        yaml = root / f"environments/aws/{changed}/resources.yaml"
        yaml.write_text(yaml.read_text().replace("10.0.1.0", "10.0.99.0"))
        commit(root)
    with (units / changed / "terragrunt.hcl").open("a") as file:
        file.write("\nlocals { changed = true }")
    commit(units)

    def ours(where: Path) -> set[str]:
        lines = run(YIAC, "list", "--changed-since=HEAD^", cwd=where).splitlines()
        return {line.split()[0].removeprefix("aws/") for line in lines}

    def theirs() -> list[str]:
        query = f"--filter={with_dependents}[HEAD^...HEAD]"
        return run("terragrunt", "find", query, cwd=units).splitlines()

    expected = {folder(at) for at in range(20)} if with_dependents else {changed}
    assert all(ours(root) == expected for root in [*roots, units]) and set(theirs()) == expected
    *as_yaml, as_units, peer = medians(5, *(partial(ours, it) for it in [*roots, units]), theirs)
    for entries, seconds in zip(ENTRIES, as_yaml, strict=True):
        row(
            f"Affected: {work}, of {entries} entries each",
            seconds,
            "`terragrunt find`",
            peer,
        )
    row("the same, on its units", as_units, "`terragrunt find`", peer)
