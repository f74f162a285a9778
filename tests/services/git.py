"""Git and a module registry, for those with a token.

Prints its HTTPS URL, its certificate's path and its HTTP URL, then serves until its parent ends.
"""

import base64
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from tls import tls_context

PARENT = os.getppid()
state: dict[str, Any] = {"folder": "", "requests": []}


class Handler(BaseHTTPRequestHandler):
    def serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, _, query = self.path.partition("?")
        if path.startswith("/_control/"):
            state.update(json.loads(body or "{}"))
            return self.answer(200, {}, json.dumps(state).encode())
        if path == "/.well-known/terraform.json":
            return self.answer_json({"modules.v1": "/v1/modules/"})
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme != "Bearer":
            token = base64.b64decode(token).decode().removeprefix("x-access-token:")
        state["requests"].append({"path": self.path, "token": token})
        if not token.startswith("ghs_"):
            return self.answer(401, {"WWW-Authenticate": 'Basic realm="GitHub"'}, b"")
        if module := re.fullmatch(r"/v1/modules/(\w+/\w+)/\w+/(versions|(.+)/download)", path):
            if module[2] == "versions":
                return self.answer_json({"modules": [{"versions": [{"version": "1.0.0"}]}]})
            source = f"git::https://{self.headers['Host']}/{module[1]}.git?ref=v{module[3]}"
            return self.answer(204, {"X-Terraform-Get": source}, b"")
        variables = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": state["folder"],
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REMOTE_USER": "token",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=variables, capture_output=True, check=False
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.answer(int(headers.pop("Status", "200")[:3]), headers, content)

    def answer_json(self, content: dict[str, Any]) -> None:
        self.answer(200, {"Content-Type": "application/json"}, json.dumps(content).encode())

    def answer(self, status: int, headers: dict[str, str], content: bytes) -> None:
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = serve

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    def service_actions(self) -> None:
        if os.getppid() != PARENT:
            sys.exit()


signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory(prefix="git-") as folder:
    certificate_file = Path(folder, "certificate.pem")
    plain, secure = Server(("127.0.0.1", 0), Handler), Server(("127.0.0.1", 0), Handler)
    secure.socket = tls_context(certificate_file).wrap_socket(secure.socket, server_side=True)
    threading.Thread(target=secure.serve_forever, daemon=True).start()
    print(f"https://127.0.0.1:{secure.server_port}", certificate_file, sep="\n")
    print(f"http://127.0.0.1:{plain.server_port}", flush=True)
    plain.serve_forever()
