"""Entra's token endpoint, a Resource Manager that stores what it is sent, and a little of Graph."""

import logging
import os
import re
import secrets
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIEnvironment

import jwt
from werkzeug import Request, Response
from werkzeug.serving import ThreadedWSGIServer

from azure_graph import graph
from azure_http import Json, error, filtered_by, guid, reply
from tls import tls_context

PARENT = os.getppid()
SIGNING_KEY = secrets.token_bytes(32)
AUDIENCE = "api://AzureADTokenExchange"
ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
# Each size's family and cores.
SIZES = {
    f"Standard_{series}{cores}{features}_v5": (f"standard{series}{features.upper()}v5Family", cores)
    for series in "DE"
    for features in ("s", "ds")
    for cores in (2, 4, 8, 16)
}
QUOTAS = {
    "microsoft.compute": {
        "cores": "Total Regional vCPUs",
        "lowPriorityCores": "Total Regional Low-priority vCPUs",
        **{family: f"Standard {family[8:-6]} Family vCPUs" for family, _ in SIZES.values()},
    },
    "microsoft.network": {"PublicIPAddresses": "Public IP Addresses"},
    "microsoft.storage": {"StorageAccounts": "Storage Accounts"},
}
# The services that a new subscription has yet to register.
SERVICES = ("Microsoft.App", "Microsoft.Compute")
PAGE = 10
# Seconds that a token outlasts its stated lifetime, so that none expires in flight.
SKEW = 3
# Children that Resource Manager also shows among their parent's properties.
EMBEDDED = {
    "microsoft.network/virtualnetworks": "subnets",
    "microsoft.network/routetables": "routes",
}
# Requests that are POSTs but change nothing, with their answers.
READING_ACTIONS: dict[str | None, Json] = {
    "checknameavailability": {"nameAvailable": True},
    "sharedkeys": {"primarySharedKey": "cHJpbWFyeQ==", "secondarySharedKey": "c2Vjb25kYXJ5"},
}

lock = threading.Lock()
settings: Json = {"lifetime": 3600, "quotas": {}, "denied": [], "stalled": []}
tokens: list[Json] = []
requests: list[Json] = []
# By ID in lower case, since Resource Manager ignores case.
resources: dict[str, Json] = {}
roles: dict[str, str] = {}
# The services and features that have been registered, in lower case.
registered: set[str] = set()


def application(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
    request = Request(environ)
    request.get_data()
    if any(part in request.path for part in settings["stalled"]):
        time.sleep(600)
    with lock:
        response = answer(request)
    return response(environ, start)


def answer(request: Request) -> Response:
    if request.path == "/_control/state":
        stored = [view(resource) for resource in resources.values()]
        logs = {"tokens": tokens, "requests": requests}
        return reply(logs | {"resources": stored, "registered": sorted(registered)})
    if request.path == "/_control/seed":
        seed = request.get_json()
        resources.update({it["id"].lower(): it for it in seed.pop("resources", [])})
        settings.update(seed)
        return reply({})
    if not request.is_secure:
        return error(403, "HttpsRequired", "This port serves only /_control.")
    if request.path == "/metadata/endpoints":
        return metadata(request.host_url)
    if found := re.fullmatch(r"/([^/]+)/oauth2/v2\.0/token", request.path):
        return issue_token(request, found[1])
    if request.path.endswith("/certificates/contacts"):
        # The provider asks every vault for these, and retries for minutes if nothing answers.
        return error(403, "Forbidden", "Public network access is disabled.")

    try:
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        caller = jwt.decode(bearer, SIGNING_KEY, ["HS256"], options={"verify_aud": False})
    except jwt.InvalidTokenError as reason:
        caller, response = {}, error(401, "InvalidAuthenticationToken", str(reason))
    else:
        is_graph = request.path.startswith(("/v1.0/", "/beta/"))
        response = graph(request) if is_graph else resource_manager(request, caller)
    requests.append(
        {
            "method": request.method,
            "path": request.path,
            "write": request.method != "GET" and action(request) not in READING_ACTIONS,
            "client_id": caller.get("appid"),
            "status": response.status_code,
        }
    )
    return response


def metadata(url: str) -> Response:
    """The data planes get suffixes that cannot resolve, so that no call to one leaves."""
    return reply(
        {
            "name": "Local",
            "resourceManager": url,
            "microsoftGraphResourceId": url,
            "authentication": {
                "loginEndpoint": url.rstrip("/"),
                "audiences": [url],
                "tenant": "common",
                "identityProvider": "AAD",
            },
            "suffixes": {
                "acrLoginServer": "registry.invalid",
                "keyVaultDns": "vault.invalid",
                "postgresqlServerEndpoint": "postgres.invalid",
                "storage": "storage.invalid",
            },
        }
    )


def issue_token(request: Request, tenant: str) -> Response:
    """The client credentials flow. Any secret will do, and no assertion's signature is checked."""

    def refuse(status: int, kind: str, code: int, message: str) -> Response:
        description = f"AADSTS{code}: {message}"
        return reply(
            {"error": kind, "error_description": description, "error_codes": [code]}, status
        )

    form = request.form
    for field in ("grant_type", "client_id", "scope"):
        if not form.get(field):
            return refuse(400, "invalid_request", 900144, f"The request body lacks '{field}'.")
    if form["grant_type"] != "client_credentials":
        return refuse(400, "unsupported_grant_type", 70003, "The grant type is not supported.")

    claims = None
    if form.get("client_assertion") and form.get("client_assertion_type") == ASSERTION_TYPE:
        try:
            claims = jwt.decode(
                form["client_assertion"],
                audience=AUDIENCE,
                options={
                    "verify_signature": False,
                    "verify_exp": True,
                    "verify_aud": True,
                    "require": ["exp"],
                },
            )
        except jwt.ExpiredSignatureError:
            message = "Client assertion is not within its valid time range."
            return refuse(401, "invalid_client", 700024, message)
        except jwt.InvalidAudienceError:
            message = "No matching federated identity record found for the assertion's audience."
            return refuse(401, "invalid_client", 700212, message)
        except jwt.InvalidTokenError as reason:
            return refuse(401, "invalid_client", 50027, f"The assertion is invalid: {reason}")
    elif not form.get("client_secret"):
        message = "The request body must contain 'client_assertion' or 'client_secret'."
        return refuse(401, "invalid_client", 7000218, message)

    client, now = form["client_id"], int(time.time())
    kind = "secret" if claims is None else "federated"
    access = {
        "iss": f"https://sts.windows.net/{tenant}/",
        "aud": form["scope"].split()[0].removesuffix("/.default"),
        "tid": tenant,
        "appid": client,
        "oid": guid(client),
        "idtyp": "app",
        "iat": now,
        "nbf": now,
        "exp": now + settings["lifetime"] + SKEW,
    }
    token = jwt.encode(access, SIGNING_KEY, "HS256")
    issued = {"client_id": client, "tenant": tenant, "kind": kind, "claims": claims}
    tokens.append(issued | {"audience": access["aud"], "access_token": token})
    return reply(
        {"token_type": "Bearer", "expires_in": settings["lifetime"], "access_token": token}
    )


def action(request: Request) -> str | None:
    return request.path.rpartition("/")[2].lower() if request.method == "POST" else None


def resource_manager(request: Request, caller: Json) -> Response:
    if "api-version" not in request.args:
        return error(400, "MissingApiVersionParameter", "The api-version parameter is required.")
    if any(part in request.path for part in settings["denied"]):
        return forbidden(request, caller)
    if action(request) == "register" and caller["appid"].endswith("1"):
        return forbidden(request, caller)
    if canned := READING_ACTIONS.get(action(request)):
        return reply(canned)
    path = "/" + request.path.strip("/")
    match request.method, path.lower().split("/")[1:]:
        case "GET", ["subscriptions", key]:
            identity = {"id": path, "subscriptionId": key, "tenantId": caller["tid"]}
            return reply(identity | {"displayName": key, "state": "Enabled"})
        case "GET", ["subscriptions", _, "providers"]:
            return reply({"value": [registration(f"{path}/{name}") for name in SERVICES]})
        case "GET", ["subscriptions", _, "providers", _]:
            return reply(registration(path))
        case "GET", ["subscriptions", _, "providers", "microsoft.features", *_, "features", _]:
            return reply(registration(path))
        case "POST", [*_, subject, "register"]:
            registered.add(subject)
            return reply(registration(path.rpartition("/")[0]))
        case "GET", ["subscriptions", key, "providers", service, "locations", region, "usages"]:
            return paged(request, usages(service, f"{key}/{region}"))
        case "GET", ["subscriptions", _, "providers", "microsoft.compute", "skus"]:
            return paged(request, skus(filtered_by(request, "location")))
        case "GET", [*_, "roledefinitions"] if name := filtered_by(request, "roleName"):
            roles[guid(name)] = name
            return reply({"value": [role(path, guid(name))]})
        case "GET", [*_, "roledefinitions", key] if key in roles:
            return reply(role(path, key))
        case "GET", ["subscriptions", _, "resourcegroups", _, "resources"]:
            inside = path.lower().removesuffix("resources")
            return reply({"value": [it for key, it in resources.items() if key.startswith(inside)]})
        case "GET", parts if len(parts) % 2:
            return reply({"value": children(path)})
        case "GET", _:
            return read(path)
        case "PUT" | "PATCH", _:
            return write(request, path, caller)
        case "DELETE", _:
            doomed = [key for key in resources if f"{key}/".startswith(f"{path.lower()}/")]
            for key in doomed:
                del resources[key]
            return Response(status=200 if doomed else 204)
    return error(400, "NotImplemented", f"This server does not implement {request.method} {path}.")


def forbidden(request: Request, caller: Json) -> Response:
    """Names the operation as Azure does: the service, each type in the path, and the verb."""
    service, *steps = request.path.rpartition("/providers/")[2].split("/")
    verb = {"GET": "read", "POST": "action", "DELETE": "delete"}.get(request.method, "write")
    operation = "/".join([service, *steps[::2], verb])
    message = (
        f"The client '{caller['appid']}' does not have authorization to perform action "
        f"'{operation}' over scope '{request.path}' or the scope is invalid."
    )
    return error(403, "AuthorizationFailed", message)


def registration(path: str) -> Json:
    """Has the fields of both a service and a feature."""
    name = path.rpartition("/")[2]
    state = "Registered" if name.lower() in registered else "NotRegistered"
    return {
        "id": path,
        "namespace": name,
        "registrationState": state,
        "properties": {"state": state},
    }


def paged(request: Request, items: list[Json]) -> Response:
    start = int(request.args.get("$skiptoken", 0))
    query = urlencode(request.args.to_dict() | {"$skiptoken": str(start + PAGE)})
    link = {"nextLink": f"{request.base_url}?{query}"} if items[start + PAGE :] else {}
    return reply({"value": items[start : start + PAGE]} | link)


def usages(service: str, place: str) -> list[Json]:
    """Usage is what was seeded, whatever resources exist."""
    found = []
    for name, label in QUOTAS.get(service, {}).items():
        used, limit = settings["quotas"].get(place, {}).get(name, (0, 1000))
        names = {"value": name, "localizedValue": label}
        found.append({"name": names, "currentValue": used, "limit": limit, "unit": "Count"})
    return found


def skus(region: str | None) -> list[Json]:
    return [
        {
            "resourceType": "virtualMachines",
            "name": name,
            "family": family,
            "locations": [region],
            "capabilities": [{"name": "vCPUs", "value": str(cores)}],
        }
        for name, (family, cores) in SIZES.items()
    ]


def role(path: str, key: str) -> Json:
    """A built-in role exists under any name. Its ID is the subscription's, whatever the scope."""
    subscription = re.match(r"(/subscriptions/[^/]+)?", path)
    prefix = subscription[0] if subscription else ""
    return {
        "id": f"{prefix}/providers/Microsoft.Authorization/roleDefinitions/{key}",
        "name": key,
        "properties": {"roleName": roles[key], "type": "BuiltInRole"},
    }


def children(collection: str) -> list[Json]:
    found = (it for key, it in resources.items() if key.rpartition("/")[0] == collection.lower())
    return [view(resource) for resource in found]


def view(resource: Json) -> Json:
    field = EMBEDDED.get(resource["type"].lower())
    embedded = {field: children(f"{resource['id']}/{field}")} if field else {}
    return resource | {"properties": resource["properties"] | embedded}


def read(path: str, status: int = 200) -> Response:
    if path.lower() not in resources:
        return error(404, "ResourceNotFound", f"The resource '{path}' was not found.")
    return reply(view(resources[path.lower()]), status)


def write(request: Request, path: str, caller: Json) -> Response:
    body = request.get_json(force=True, silent=True)
    if not isinstance(body, dict):
        return error(400, "InvalidRequestContent", "The request content is not a JSON object.")
    group = re.match(r"(?i)/subscriptions/[^/]+/resourceGroups/([^/]+)(?=/)", path)
    if group and group[0].lower() not in resources:
        return error(404, "ResourceGroupNotFound", f"Resource group '{group[1]}' was not found.")

    old = resources.get(path.lower())
    properties = body.get("properties") or {}
    if request.method == "PATCH":
        if old is None:
            return read(path)
        body, properties = old | body, old["properties"] | properties

    scope, _, local = path.rpartition("/providers/")
    namespace, *steps = local.split("/")
    kind = "/".join([namespace, *steps[::2]]) if scope else "Microsoft.Resources/resourceGroups"
    properties["provisioningState"] = "Succeeded"
    match kind.lower():
        case "microsoft.managedidentity/userassignedidentities":
            client = guid(path)
            properties |= {"clientId": client, "principalId": guid(client)}
            properties["tenantId"] = caller["tid"]
        case "microsoft.authorization/roleassignments":
            properties["scope"] = scope
        case "microsoft.keyvault/vaults":
            properties["vaultUri"] = request.host_url
        case "microsoft.network/privatednszones":
            soa = f"{path}/SOA/@"
            record = {"id": soa, "name": "@", "type": f"{kind}/SOA", "properties": {}}
            resources.setdefault(soa.lower(), record)
    identity = {"id": path, "name": path.rpartition("/")[2], "type": kind}
    resources[path.lower()] = body | identity | {"properties": properties}
    # Role assignments alone must answer 201; for the rest, 200 spares the client a wait.
    return read(path, 201 if steps[-2:-1] == ["roleAssignments"] else 200)


class Server(ThreadedWSGIServer):
    def service_actions(self) -> None:
        if os.getppid() != PARENT:
            sys.exit()


logging.getLogger("werkzeug").setLevel(logging.ERROR)
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory(prefix="azure-") as folder:
    certificate_file = Path(folder, "certificate.pem")
    server = Server("127.0.0.1", 0, application, ssl_context=tls_context(certificate_file))
    control = Server("127.0.0.1", 0, application)
    threading.Thread(target=control.serve_forever, daemon=True).start()
    print(f"https://127.0.0.1:{server.port}", certificate_file, sep="\n")
    print(f"http://127.0.0.1:{control.port}", flush=True)
    server.serve_forever()
