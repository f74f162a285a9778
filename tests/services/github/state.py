"""Everything the server remembers, in the terse form that tests seed and read back."""

import itertools
import zlib
from datetime import UTC, datetime
from typing import Any

from openapi import Json, now
from web import Refusal, where

BOT = "github-actions[bot]"

settings: Json = {"repository": "acme/infra", "oidc_lifetime": 300, "static": None}

# For each collection, the fields that identify an item, and an item's defaults.
KINDS: dict[str, tuple[tuple[str, ...], Json]] = {
    "approvals": (("id",), {"user": "reviewer", "state": "approved", "comment": ""}),
    "artifacts": (("run_id", "name"), {"expired": False}),
    "collaborators": (("login",), {"permission": "write"}),
    "comments": (("id",), {"issue": 1, "user": "author", "author_association": "NONE"}),
    "deployments": (
        ("id",),
        {"task": "deploy", "environment": "production", "payload": {}, "creator": BOT},
    ),
    "environments": (("name",), {"reviewers": [], "branches": None, "can_admins_bypass": True}),
    "faults": (("id",), {"times": 1, "skip": 0, "status": 502, "headers": {}, "after": False}),
    "issues": (("number",), {"state": "open", "labels": [], "user": "author"}),
    "pulls": (
        ("number",),
        {"user": "author", "base_ref": "main", "head_ref": "change", "labels": []},
    ),
    "pushes": (("id",), {"ref": "refs/heads/main", "activity_type": "push"}),
    "releases": (("repository", "tag"), {"private": False}),
    "reviews": (("id",), {"user": "reviewer", "state": "APPROVED"}),
    "rulesets": (("branch",), {"approvals": 1}),
    "runs": (
        ("id",),
        {
            "workflow_id": 1,
            "run_attempt": 1,
            "event": "push",
            "status": "completed",
            "head_branch": "main",
        },
    ),
    "statuses": (("id",), {"state": "success", "creator": BOT}),
    "tokens": (("token",), {"user": BOT, "permissions": "write-all", "claims": {}}),
    "variables": (("name",), {}),
}

store: dict[str, list[Json]] = {kind: [] for kind in KINDS}
logs: dict[str, list[Any]] = {"requests": [], "oidc": [], "violations": []}
ids = itertools.count(1_000_001)


def put(kind: str, item: Json) -> Json:
    """Adds an item, or updates the one with the same identity."""
    identity, defaults = KINDS[kind]
    # Tests are quick, so these need finer times than GitHub gives to keep their order.
    is_ordered = kind in ("artifacts", "reviews", "runs")
    time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ") if is_ordered else now()
    if all(name in item for name in identity):
        for known in where(store[kind], **{name: item[name] for name in identity}):
            # Uploading an artifact again makes a new one.
            is_new = kind == "artifacts" and not {"files", "folder"}.isdisjoint(item)
            known.update({"updated_at": time} | ({"created_at": time} if is_new else {}) | item)
            return known
    store[kind].append({"id": next(ids), "created_at": time, "updated_at": time} | defaults | item)
    return store[kind][-1]


def seed(changes: Json) -> None:
    for name, value in changes.items():
        if name in settings:
            settings[name] = value
        elif name in store:
            for item in value:
                if (stored := put(name, item)).get("remove"):
                    store[name].remove(stored)
        else:
            raise Refusal(400, f"Cannot seed {name}; try one of {', '.join([*settings, *store])}")


def account(login: str) -> Json:
    kind = "Bot" if login.endswith("[bot]") else "User"
    return {"login": login, "id": zlib.crc32(login.encode()), "type": kind}


def show(item: Json, *private: str) -> Json:
    """An item as the API has it: logins become accounts, and our own fields go."""
    return {
        name: account(value) if name in ("user", "creator", "actor") and value else value
        for name, value in item.items()
        if name not in private
    }


put("tokens", {"token": "ghs_test"})
