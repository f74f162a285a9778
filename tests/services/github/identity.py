"""Who is calling: job tokens and their permissions, GitHub Apps, and Actions OIDC."""

import json
import secrets
import time
from functools import cache

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from openapi import Json
from state import logs, put, settings, store
from web import Refusal, Request, Response, route, where

INSTALLATION_ID = 77
COMMENTER = {
    "actions": "read",
    "contents": "read",
    "deployments": "write",
    "pull_requests": "write",
}
APPS: dict[str, Json] = {
    "4242": {"id": 4242, "slug": "iac-app", "permissions": COMMENTER},
    "5001": {"id": 5001, "slug": "iac-plan", "permissions": {"actions_variables": "read"}},
    "5002": {"id": 5002, "slug": "iac-apply", "permissions": {"actions_variables": "write"}},
    "5003": {"id": 5003, "slug": "iac-accept", "permissions": COMMENTER | {"contents": "write"}},
}


@cache
def key(owner: str) -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(65537, 2048)


def app_credentials(app: str = "4242") -> Json:
    """The key is in PKCS#1, as GitHub hands it out."""
    pem = key(app).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    return APPS[app] | {"private_key": pem.decode()}


def allows(granted: Json | str, permission: str, level: str) -> bool:
    if isinstance(granted, str):
        return granted in ("write-all", f"{level}-all")
    return granted.get(permission, granted.get(permission.replace("-", "_"))) in ("write", level)


def authorize(request: Request, permission: str) -> None:
    if permission == "app":
        request.caller = verify_app(request.token)
        return
    if permission == "public" and not request.token:
        return
    known = where(store["tokens"], token=request.token)
    if not known:
        raise Refusal(401, "Bad credentials")
    request.caller = known[0]
    level = "read" if request.method == "GET" else "write"
    free = permission in ("public", "metadata")
    if where(store["issues"], number=request.params.get("issue_number", 0)):
        permission = "issues"
    if not free and not allows(request.caller["permissions"], permission, level):
        logs["violations"].append(f"{request.method} {request.path}: needs {permission}: {level}")
        raise Refusal(403, "Resource not accessible by integration")


def verify_app(token: str) -> Json:
    try:
        app = str(jwt.decode(token, options={"verify_signature": False}).get("iss"))
        if app not in APPS:
            raise Refusal(401, "'Issuer' claim ('iss') is not an App")
        claims = jwt.PyJWS().decode(token, key(app).public_key(), ["RS256"])
    except jwt.InvalidTokenError as error:
        raise Refusal(401, "A JSON web token could not be decoded") from error
    fields = json.loads(claims)
    if not 0 < fields.get("iat", 0) <= time.time() < fields.get("exp", 0) <= time.time() + 600:
        raise Refusal(401, "'iat' must be past, and 'exp' within the next ten minutes")
    return APPS[app]


@route("apps/get-authenticated", "app")
def get_app(request: Request) -> Response:
    return Response(request.caller | {"name": request.caller["slug"]})


@route("apps/get-org-installation", "app")
@route("apps/get-repo-installation", "app")
def get_installation(request: Request) -> Response:
    app = request.caller
    names = {"id": INSTALLATION_ID, "app_id": app["id"], "app_slug": app["slug"]}
    return Response(names | {"permissions": app["permissions"]})


@route("apps/create-installation-access-token", "app")
def create_token(request: Request) -> Response:
    if request.params["installation_id"] != str(INSTALLATION_ID):
        raise Refusal(404, "Not Found")
    app = request.caller
    wanted = (request.body or {}).get("permissions") or app["permissions"]
    if not all(allows(app["permissions"] | {"metadata": "read"}, *it) for it in wanted.items()):
        raise Refusal(422, "The permissions requested are not granted to this installation.")
    token = f"ghs_{app['id']}_" + ".".join(secrets.token_urlsafe(128) for _ in range(3))
    put("tokens", {"token": token, "user": f"{app['slug']}[bot]", "permissions": wanted})
    expires = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3600))
    return Response({"token": token, "expires_at": expires, "permissions": wanted}, 201)


def oidc_token(request: Request) -> Response:
    """The job's claims come with its token; its environment, from the request URL."""
    authorize(request, "id-token")
    repository = settings["repository"]
    claims = {"event_name": "push", "ref": "refs/heads/main"} | request.caller["claims"]
    if environment := request.query.get("environment"):
        claims["environment"] = environment
    if "environment" in claims:
        subject = "environment:" + claims["environment"].replace(":", "%3A")
    elif claims["event_name"] == "pull_request":
        subject = "pull_request"
    else:
        subject = "ref:" + claims["ref"]
    issued = int(time.time())
    claims |= {
        "iss": "https://token.actions.githubusercontent.com",
        "sub": f"repo:{repository}:{subject}",
        "aud": request.query.get("audience", f"{request.origin}/{repository.split('/')[0]}"),
        "repository": repository,
        "jti": secrets.token_hex(16),
        "iat": issued,
        "exp": issued + settings["oidc_lifetime"],
    }
    token = jwt.encode(claims, key("oidc"), "RS256")
    logs["oidc"].append({"token": token, "claims": claims})
    return Response({"value": token})
