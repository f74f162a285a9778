"""The forms of request and answer that Resource Manager and Graph have in common."""

import json
import re
import uuid
from typing import Any

from werkzeug import Request, Response

type Json = dict[str, Any]


def reply(body: Json, status: int = 200) -> Response:
    return Response(json.dumps(body), status, mimetype="application/json")


def error(status: int, code: str, message: str) -> Response:
    return reply({"error": {"code": code, "message": message}}, status)


def guid(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_URL, name.lower()))


def filtered_by(request: Request, field: str) -> str | None:
    found = re.search(rf"{field} eq '((?:[^']|'')*)'", request.args.get("$filter", ""))
    return found[1].replace("''", "'") if found else None
