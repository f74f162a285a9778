"""`list --changed-since` beside `terragrunt find`."""

from pathlib import Path

from estates import commit, consumer, folder, networked, unit, write
from timing import YIAC, medians, row, run, table

READER = 'dependency "a" { config_path = "../s0" }\ninputs = { vpc = dependency.a.outputs.id }'


def affected(top: Path) -> None:
    table("Work", "`yiac`", "Peer", "Ratio")
    for count in [20, 1000]:
        root, units = consumer(top / f"affected-{count}", networked(count)), top / f"units-{count}"
        for at in range(count):
            unit(units / folder(at), None, READER * (at % 20 > 0))
        adopted = {"path": "e*/*", "environment": "dev", "kind": "terragrunt"}
        write(units / "config.yaml", {"stacks": [adopted]})
        commit(root)
        commit(units)
        compare(root, units, "e0/s1", "", f"one of {count:,} stacks")
        compare(root, units, "e0/s0", "...", f"one of {count:,} stacks, and its 19 readers")


def compare(root: Path, units: Path, changed: str, with_dependents: str, work: str) -> None:
    yaml = root / f"environments/aws/{changed}/resources.yaml"
    yaml.write_text(yaml.read_text().replace("10.0.1.0", "10.0.99.0"))
    with (units / changed / "terragrunt.hcl").open("a") as file:
        file.write("\nlocals { changed = true }")
    commit(root)
    commit(units)

    def ours(where: Path) -> set[str]:
        lines = run(YIAC, "list", "--changed-since=HEAD^", cwd=where).splitlines()
        return {line.split()[0].removeprefix("aws/") for line in lines}

    def theirs() -> list[str]:
        query = f"--filter={with_dependents}[HEAD^...HEAD]"
        return run("terragrunt", "find", query, cwd=units).splitlines()

    expected = {folder(at) for at in range(20)} if with_dependents else {changed}
    assert ours(root) == ours(units) == set(theirs()) == expected
    as_yaml, as_units, peer = medians(5, lambda: ours(root), lambda: ours(units), theirs)
    row(f"Affected: {work}", as_yaml, "`terragrunt find`", peer)
    row("the same, on its units", as_units, "`terragrunt find`", peer)
