"""moto, behind a recorder that knows which role made each request."""

import io
import json
import logging
import os
import re
import sys
import threading
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment
from xml.etree import ElementTree

import jwt
from moto.iam.models import iam_backends
from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app
from moto.s3.models import FakeBucket, s3_backends
from werkzeug import Request, Response
from werkzeug.serving import ThreadedWSGIServer

import aws_cbor
import aws_gaps

ACCOUNT = "123456789012"
PARENT = os.getppid()
READS = ("Describe", "Get", "List", "AssumeRole")

# moto reads this when IAM is first used.
os.environ["MOTO_IAM_LOAD_MANAGED_POLICIES"] = "true"
# moto cannot evaluate `aws:SecureTransport`, and so reads "only over TLS" as "never".
FakeBucket.get_permission = lambda *_: None  # type: ignore[method-assign]

moto = DomainDispatcherApplication(create_backend_app)
# moto's backends are not safe for threads, and an apply sends many requests at once.
turn = threading.Lock()
assumed: list[dict[str, Any]] = []
requests: list[dict[str, Any]] = []
settings: dict[str, Any] = {"kms_buckets": [], "delay": 0}


def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
    return answer(Request(environ))(environ, start)


def answer(request: Request) -> Response:
    if request.path == "/_control/state":
        state = {"assumed": assumed, "requests": requests}
        return Response(json.dumps(state), mimetype="application/json")
    if request.path == "/_control/seed":
        settings.update(request.get_json(force=True))
        for name in settings.pop("roles", []):
            iam_backends[ACCOUNT]["aws"].create_role(name, "{}", "/", None, "", [], None)
        if region := settings.pop("unprotect", None):
            aws_gaps.lift_deletion_protection(ACCOUNT, region)
        return Response("{}")

    body = request.get_data()
    request.environ.update({"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))})
    target = request.headers.get("X-Amz-Target", "").rpartition(".")[2]
    if aws_cbor.is_cbor(request):
        target = request.path.rpartition("/")[2]
    action = request.values.get("Action", target)
    if action == "AssumeRoleWithWebIdentity":
        return assume_role(request)

    signed = re.search(
        r"Credential=([^/]+)/[^/]+/[^/]+/([^/]+)", request.headers.get("Authorization", "")
    )
    key, service = signed.groups() if signed else (None, None)
    role = next((a["role_arn"] for a in assumed if a["access_key"] == key), None)
    time.sleep(settings["delay"])
    with turn:
        aws_gaps.mend(service or "")
        if aws_cbor.is_cbor(request):
            response = aws_cbor.through_json(moto, request)
        else:
            response = Response.from_app(moto, request.environ, buffered=True)
    if response.status_code == 200:
        if request.method == "PUT":
            keep_bucket_tags(request, body)
        elif action == "AssumeRole":
            record_role(request, response, {"caller": role})
        elif role and role.endswith("plan") and needs_key(request):
            response = cannot_decrypt(role)
    requests.append(
        {
            "service": service,
            "action": action or request.method,
            "path": request.path,
            "write": not action.startswith(READS) and request.method not in ("GET", "HEAD"),
            "role_arn": role,
            "status": response.status_code,
        }
    )
    return response


def assume_role(request: Request) -> Response:
    """Refuses an expired or misaddressed token as STS does; moto accepts any."""
    token = request.values["WebIdentityToken"]
    is_china = request.values["RoleArn"].startswith("arn:aws-cn:")
    try:
        claims = jwt.decode(
            token,
            audience="sts.amazonaws.com.cn" if is_china else "sts.amazonaws.com",
            options={"verify_signature": False, "verify_exp": True, "verify_aud": True},
        )
    except jwt.InvalidTokenError as error:
        expired = isinstance(error, jwt.ExpiredSignatureError)
        code = "ExpiredTokenException" if expired else "InvalidIdentityToken"
        detail = f"<Error><Code>{code}</Code><Message>{error}</Message></Error>"
        return Response(f"<ErrorResponse>{detail}</ErrorResponse>", 400)
    response = Response.from_app(moto, request.environ, buffered=True)
    record_role(request, response, {"token": token, "claims": claims})
    return response


def record_role(request: Request, response: Response, proof: dict[str, Any]) -> None:
    session = {
        "role_arn": request.values["RoleArn"],
        "session_name": request.values["RoleSessionName"],
        "access_key": ElementTree.fromstring(response.data).findtext(".//{*}AccessKeyId"),
    }
    assumed.append(session | proof)


def needs_key(request: Request) -> bool:
    """S3 decrypts an object's content, and needs no key to list a bucket or describe an object."""
    bucket, _, name = request.path.strip("/").partition("/")
    return request.method == "GET" and bool(name) and bucket in settings["kms_buckets"]


def cannot_decrypt(role: str) -> Response:
    message = (
        f"User: {role} is not authorized to perform: kms:Decrypt on resource: "
        f"arn:aws:kms:eu-west-1:{ACCOUNT}:key/1 because no identity-based policy allows the "
        "kms:Decrypt action"
    )
    return Response(f"<Error><Code>AccessDenied</Code><Message>{message}</Message></Error>", 403)


def keep_bucket_tags(request: Request, body: bytes) -> None:
    """The AWS provider sends a bucket's tags with CreateBucket, where moto drops them."""
    if body.startswith(b"<CreateBucketConfiguration"):
        found = ElementTree.fromstring(body).iterfind(".//{*}Tag")
        tags = {tag.findtext("{*}Key", ""): tag.findtext("{*}Value", "") for tag in found}
        s3_backends[ACCOUNT]["aws"].put_bucket_tagging(request.path.strip("/"), tags)


class Server(ThreadedWSGIServer):
    def service_actions(self) -> None:
        if os.getppid() != PARENT:
            sys.exit()


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = Server("127.0.0.1", 0, application)
print(f"http://127.0.0.1:{server.port}", flush=True)
server.serve_forever()
