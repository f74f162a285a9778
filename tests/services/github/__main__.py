"""A local GitHub. Prints its URL, then serves until it or its parent process ends."""

import json
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import branches  # noqa: F401
import identity
import issues  # noqa: F401
import openapi
import organisations  # noqa: F401 (importing a module adds its routes)
import proposals  # noqa: F401
import pulls  # noqa: F401
import releases
import runs
from state import logs, seed, settings, store
from web import ROUTES, Refusal, Request, Response, one

PARENT = os.getppid()
lock = threading.Lock()


def violate(request: Request, problems: Iterable[str]) -> list[str]:
    found = [f"{request.method} {request.path}: {problem}" for problem in problems]
    logs["violations"] += found
    return found


def rest(request: Request) -> Response:
    found = openapi.find(request.method, request.path)
    if found is None or found[0]["operationId"] not in ROUTES:
        violate(
            request, ["this server lacks the operation" if found else "GitHub has no such path"]
        )
        raise Refusal(404, "Not Found")
    operation, request.params = found
    route = ROUTES[operation["operationId"]]
    problems = list(openapi.check_request(operation, request.params, request.query, request.body))
    unserved = [f"this server lacks ?{name}" for name in request.query if name not in route.query]
    if problems := violate(request, problems or unserved):
        raise Refusal(422, "Invalid request. " + "; ".join(problems))

    try:
        identity.authorize(request, route.permission)
        ours = f"{request.path}/".startswith(f"/repos/{settings['repository']}/")
        if "repo" in request.params and route.permission != "public" and not ours:
            raise Refusal(404, "Not Found")
        response = route.handler(request)
    except Refusal as refusal:
        response = refusal.response
    schema = openapi.json_schema(operation["responses"].get(str(response.status), {}))
    response.body = openapi.complete(schema, response.body)
    wrong = openapi.check_response(operation, response.status, response.body)
    violate(request, (f"response {problem}" for problem in wrong))
    return response


def dispatch(request: Request) -> Response:
    match [unquote(part) for part in request.path.split("/")[1:]]:
        case ["_control", "seed"]:
            seed(request.body)
            return Response({})
        case ["_control", "state"]:
            return Response(settings | store | logs)
        case ["_control", "app", *app]:
            return Response(identity.app_credentials(*app))
        case ["_oidc"]:
            return identity.oidc_token(request)
        case ["_static", *parts] if settings["static"]:
            return releases.read_file(settings["static"], parts)
        case ["_assets", release, name]:
            return releases.read_file(one(store["releases"], id=release)["folder"], [name])
        case ["_artifacts", artifact]:
            return runs.artifact_zip(artifact)
        case [owner, repo, "releases", "download", tag, name]:
            return releases.web_download(request, owner, repo, tag, name)
    return rest(request)


def attempt(request: Request) -> Response:
    try:
        return dispatch(request)
    except Refusal as refusal:
        return refusal.response
    except Exception:
        return Refusal(500, violate(request, [traceback.format_exc()])[0]).response


def answer(request: Request) -> Response:
    if request.path.startswith("/_control/"):
        return attempt(request)
    for fault in store["faults"]:
        method = fault.get("method", request.method)
        if fault["times"] and method == request.method and fault.get("path", "") in request.path:
            if fault["skip"]:
                fault["skip"] -= 1
                continue
            fault["times"] -= 1
            if fault["after"]:
                attempt(request)
            response = Refusal(fault["status"], fault.get("message", "Server Error")).response
            response.headers = fault["headers"]
            break
    else:
        response = attempt(request)
    fields = {name: getattr(request, name) for name in ("method", "path", "query", "body", "token")}
    logs["requests"].append(fields | {"status": response.status})
    return response


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self) -> None:
        url = urlsplit(self.path)
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            body = json.loads(raw) if raw else None
        except ValueError:
            body = raw.decode(errors="replace")
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        token = self.headers.get("Authorization", "").partition(" ")[2]
        accept = self.headers.get("Accept", "")
        path = url.path.removeprefix("/api/v3")
        request = Request(origin, self.command, path, query, body, accept, token)
        with lock:
            if "User-Agent" in self.headers or url.path.startswith("/_"):
                response = answer(request)
            else:
                response = Refusal(403, violate(request, ["no User-Agent"])[0]).response
            binary = isinstance(response.body, bytes)
            payload = response.body if binary else json.dumps(response.body).encode()
        self.send_response(response.status)
        self.send_header("Content-Type", f"application/{'octet-stream' if binary else 'json'}")
        self.send_header("Content-Length", str(len(payload)))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def service_actions(self) -> None:
        if os.getppid() != PARENT:
            sys.exit()


server = Server(("127.0.0.1", 0), Handler)
origin = f"http://127.0.0.1:{server.server_port}"
print(origin, flush=True)
server.serve_forever()
