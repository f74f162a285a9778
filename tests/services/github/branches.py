"""A branch's pushes, and the rulesets that apply to it."""

from urllib.parse import urlencode

from state import show, store
from web import Request, Response, page, route, where


@route("repos/list-activities", "contents", "ref", "after")
def list_pushes(request: Request) -> Response:
    """Newest first, and paged by a cursor. A merge is one item, however many commits it brings."""
    ref = request.query.get("ref")
    ref = ref and "refs/heads/" + ref.removeprefix("refs/heads/")
    found = where(reversed(store["pushes"]), ref=ref)
    if cursor := request.query.get("after"):
        found = [item for item in found if item["id"] < int(cursor.removesuffix("="))]
    size = min(int(request.query.get("per_page", 30)), 100)
    headers = {}
    if len(found) > size:
        query = urlencode({**request.query, "after": f"{found[size - 1]['id']}="})
        headers["Link"] = f'<{request.origin}{request.path}?{query}>; rel="next"'
    shown = [
        show(item, "created_at", "updated_at") | {"timestamp": item["created_at"]}
        for item in found[:size]
    ]
    return Response(shown, headers=headers)


@route("repos/get-branch-rules", "metadata")
def list_rules(request: Request) -> Response:
    """A classic branch protection rule would not show here."""
    switches = (
        "dismiss_stale_reviews_on_push",
        "require_code_owner_review",
        "require_last_push_approval",
        "required_review_thread_resolution",
    )
    rules = [
        {
            "type": "pull_request",
            "parameters": dict.fromkeys(switches, False)
            | {"required_approving_review_count": ruleset["approvals"]},
        }
        for ruleset in where(store["rulesets"], branch=request.params["branch"])
    ]
    return page(request, rules)
