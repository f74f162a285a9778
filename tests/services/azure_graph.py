"""The little of Microsoft Graph that plans read: groups and users."""

from werkzeug import Request, Response

from azure_http import Json, error, filtered_by, guid, reply

# The Entra groups that exist.
GROUP_NAMES = ("Platform Engineers",)

groups: dict[str, Json] = {}
users: dict[str, Json] = {}


def graph(request: Request) -> Response:
    """Holds security groups without members, and a user under any name that is asked for."""
    match request.method, request.path.split("/")[2:]:
        case "GET", ["groups"] if name := filtered_by(request, "displayName"):
            if name not in GROUP_NAMES:
                return reply({"value": []})
            group = {
                "id": guid(name),
                "displayName": name,
                "securityEnabled": True,
                "mailEnabled": False,
                "groupTypes": [],
            }
            return reply({"value": [groups.setdefault(guid(name), group)]})
        case "GET", ["groups", key] if key in groups:
            return reply(groups[key])
        case "GET", ["groups", key, "members" | "owners"] if key in groups:
            return reply({"value": []})
        case "GET", ["users"] if name := filtered_by(request, "userPrincipalName"):
            user = {"id": guid(name), "userPrincipalName": name, "accountEnabled": True}
            return reply({"value": [users.setdefault(guid(name), user)]})
        case "GET", ["users", key] if key in users:
            return reply(users[key])
    return error(404, "Request_ResourceNotFound", f"There is nothing at {request.path}.")
