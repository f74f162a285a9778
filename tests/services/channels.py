"""A local Teams Workflows webhook, Slack webhook and Jira. Prints its URL, then serves.

Each refuses what its documentation says the real one does. `/cloud` is Jira Cloud, and `/dc` is
Jira Data Center.
"""

import base64
import json
import os
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

type Answer = tuple[int, Any]

PARENT = os.getppid()
CREDENTIALS = {
    "cloud": "Basic " + base64.b64encode(b"bot@example.com:jira-token").decode(),
    "dc": "Bearer jira-token",
}
DONE = {"name": "Done", "statusCategory": {"key": "done"}}
TRANSITIONS = {
    "11": {"name": "In Progress", "statusCategory": {"key": "indeterminate"}},
    "21": {"name": "Declined", "statusCategory": {"key": "done"}},
    "31": DONE,
}
# `down` names services that answer 503. With `lagging`, Jira's search finds nothing.
state: dict[str, Any] = {
    "teams": [],
    "slack": [],
    "tickets": [],
    "down": [],
    "lagging": False,
    "priorities": ["Medium", "High"],
}


def teams(body: Any, size: int) -> Answer:
    card = body["attachments"][0]
    if size > 28_000 or card["contentType"] != "application/vnd.microsoft.card.adaptive":
        return 400, {"error": "too large, or not an Adaptive Card"}
    state["teams"].append(card["content"])
    return 202, None


def slack(body: Any) -> Answer:
    if len(body["blocks"]) > 50 or any(len(it["text"]["text"]) > 3000 for it in body["blocks"]):
        return 400, "invalid_blocks"
    state["slack"].append(body)
    return 200, "ok"


def refusal(kind: str, fields: dict[str, Any], text: Any) -> Answer | None:
    errors = {}
    if isinstance(text, str) != (kind == "dc"):
        errors["description"] = "Cloud takes an Atlassian Document, and Data Center a string."
    if len(fields.get("summary", "")) > 255 or any(" " in it for it in fields.get("labels", [])):
        errors["summary"] = "The summary is too long, or a label has a space."
    if "priority" in fields and fields["priority"]["name"] not in state["priorities"]:
        errors["priority"] = "Field 'priority' cannot be set."
    return (400, {"errorMessages": [], "errors": errors}) if errors else None


def jira(kind: str, method: str, path: list[str], query: dict[str, str], body: Any) -> Answer:
    tickets = state["tickets"]
    ticket = next((it for it in tickets if it["key"] in path), None)
    match method, path:
        case "GET", ["myself"]:
            return 200, {"displayName": "Bot", "active": True}
        case "GET", ["serverInfo"]:
            return 200, {"deploymentType": "Cloud" if kind == "cloud" else "Server"}
        case "GET", ["search", *rest] if rest == (["jql"] if kind == "cloud" else []):
            label = re.findall(r'labels = "(.*?)"', query["jql"])[0]
            ours = [it for it in tickets if label in it["fields"]["labels"]]
            found = [it for it in ours if it["fields"]["status"] != DONE and not state["lagging"]]
            return 200, {"issues": found}
        case "POST", ["issue"]:
            fields = body["fields"] | {"status": {"statusCategory": {"key": "new"}}}
            if refused := refusal(kind, fields, fields["description"]):
                return refused
            key = f"{fields['project']['key']}-{len(tickets) + 1}"
            tickets.append({"key": key, "fields": fields, "comments": []})
            return 201, {"key": key}
        case "GET", ["issue", _] if ticket:
            return 200, ticket
        case "PUT", ["issue", _] if ticket:
            refused = refusal(kind, body["fields"], body["fields"]["description"])
            ticket["fields"] |= {} if refused else body["fields"]
            return refused or (204, None)
        case "POST", ["issue", _, "comment"] if ticket:
            ticket["comments"].append(body["body"])
            return refusal(kind, {}, body["body"]) or (201, {})
        case "GET", ["issue", _, "transitions"]:
            return 200, {"transitions": [{"id": n, "to": to} for n, to in TRANSITIONS.items()]}
        case "POST", ["issue", _, "transitions"] if ticket:
            ticket["fields"]["status"] = TRANSITIONS[body["transition"]["id"]]
            return 204, None
    return 404, {"errorMessages": ["Not found"]}


def anonymous(kind: str, path: list[str]) -> Answer:
    """An expired token is not refused where a visitor needs none. A visitor sees no issue."""
    match path:
        case ["serverInfo"]:
            return jira(kind, "GET", path, {}, None)
        case ["search", *_]:
            return 200, {"issues": []}
        case ["issue", _]:
            return 404, {"errorMessages": ["Issue does not exist or you do not have permission."]}
    return 401, "Client must be authenticated to access this resource."


class Handler(BaseHTTPRequestHandler):
    def answer(self) -> Answer:
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.loads(raw) if raw else None
        match url.path.split("/")[1:]:
            case ["_control", _]:
                state.update(body or {})
                return 200, state
            case [service, *_] if service in state["down"]:
                return 503, {"error": f"{self.path} is unavailable"}
            case ["teams"]:
                return teams(body, len(raw))
            case ["slack", _]:
                return slack(body)
            case [kind, "rest", "api", version, *path] if version == "2" or kind == "cloud":
                if self.headers.get("Authorization") != CREDENTIALS[kind]:
                    return anonymous(kind, path)
                return jira(kind, self.command, path, dict(parse_qsl(url.query)), body)
        return 404, None

    def serve(self) -> None:
        status, body = self.answer()
        text = body if isinstance(body, str) else "" if body is None else json.dumps(body)
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(HTTPServer):
    def service_actions(self) -> None:
        if os.getppid() != PARENT:
            sys.exit()


server = Server(("127.0.0.1", 0), Handler)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
