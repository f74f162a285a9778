"""Environments, the branches they admit, and deployments to them."""

from openapi import Json
from state import account, put, settings, show, store
from web import Refusal, Request, Response, one, page, route, where


def environment(name: str) -> Json:
    """GitHub compares environment names without case."""
    return one(e for e in store["environments"] if e["name"].lower() == name.lower())


@route("repos/get", "metadata")
def get_repository(request: Request) -> Response:
    owner, name = settings["repository"].split("/")
    names = {"name": name, "full_name": settings["repository"], "default_branch": "main"}
    return Response(names | {"id": 4711, "owner": account(owner)})


@route("repos/get-environment", "actions")
def get_environment(request: Request) -> Response:
    item = environment(request.params["environment_name"])
    rules: list[Json] = []
    policy = None
    if "wait_timer" in item:
        rules.append({"type": "wait_timer", "wait_timer": item["wait_timer"]})
    if item["reviewers"]:
        rules.append(
            {
                "type": "required_reviewers",
                "prevent_self_review": item.get("prevent_self_review", False),
                "reviewers": [{"type": "User", "reviewer": account(r)} for r in item["reviewers"]],
            }
        )
    if item["branches"] is not None:
        rules.append({"type": "branch_policy"})
        protected = item["branches"] == "protected"
        policy = {"protected_branches": protected, "custom_branch_policies": not protected}
    shown = show(item, "reviewers", "branches", "wait_timer", "prevent_self_review")
    return Response(shown | {"protection_rules": rules, "deployment_branch_policy": policy})


@route("repos/list-deployment-branch-policies", "actions")
def list_branch_policies(request: Request) -> Response:
    patterns = environment(request.params["environment_name"])["branches"]
    if not isinstance(patterns, list):
        raise Refusal(404, "Not Found")
    policies = [
        {"id": n, "name": p.removeprefix("tag:"), "type": "tag" if "tag:" in p else "branch"}
        for n, p in enumerate(patterns, 1)
    ]
    return page(request, policies, "branch_policies")


@route("repos/list-deployments", "deployments", "sha", "task", "environment")
def list_deployments(request: Request) -> Response:
    filters = {name: request.query.get(name) for name in ("sha", "task", "environment")}
    return page(request, [show(d) for d in where(reversed(store["deployments"]), **filters)])


@route("repos/create-deployment", "deployments")
def create_deployment(request: Request) -> Response:
    fields = dict(request.body)
    # The worst case: the default branch has moved on, and a check is still running.
    if fields.pop("auto_merge", True):
        raise Refusal(409, f"Conflict merging main into {fields['ref']}")
    if fields.pop("required_contexts", None) != []:
        raise Refusal(409, f"Conflict: Commit status checks failed for {fields['ref']}")
    item = put("deployments", fields | {"sha": fields["ref"], "creator": request.caller["user"]})
    try:
        environment(item["environment"])
    except Refusal:
        put("environments", {"name": item["environment"]})
    return Response(show(item), 201)


def statuses(deployment: Json) -> list[Json]:
    return where(reversed(store["statuses"]), deployment=deployment["id"])


@route("repos/list-deployment-statuses", "deployments")
def list_statuses(request: Request) -> Response:
    deployment = one(store["deployments"], id=request.params["deployment_id"])
    return page(request, [show(status, "deployment") for status in statuses(deployment)])


@route("repos/create-deployment-status", "deployments")
def create_status(request: Request) -> Response:
    deployment = one(store["deployments"], id=request.params["deployment_id"])
    fields = {"environment": deployment["environment"], **request.body}
    if len(fields.get("description", "")) > 140:
        raise Refusal(422, "Validation Failed: description is too long (maximum is 140 characters)")
    if fields.pop("auto_inactive", True) and fields["state"] == "success":
        for older in where(store["deployments"], environment=fields["environment"]):
            exempt = older.get("transient_environment") or older.get("production_environment")
            active = where(statuses(older)[:1], state="success")
            if older["id"] < deployment["id"] and active and not exempt:
                put("statuses", {"deployment": older["id"], "state": "inactive"})
    fields |= {"deployment": deployment["id"], "creator": request.caller["user"]}
    return Response(show(put("statuses", fields), "deployment"), 201)
