"""Mends moto where it answers otherwise than AWS's API reference says.

moto loads a service when it is first called, which keeps most tests quick. So each mend imports
what it needs, and runs at its service's first request.
"""

import json
import uuid
from collections.abc import Callable
from typing import Any

_mends: dict[str, Callable[[], None]] = {}


def mend(service: str) -> None:
    _mends.pop(service, lambda: None)()


def _for(service: str) -> Callable[[Callable[[], None]], None]:
    return lambda function: _mends.update({service: function})


def _adds(owner: type) -> Callable[[Callable[..., Any]], None]:
    """Gives a class a method that it lacks."""
    return lambda method: setattr(owner, method.__name__, method)


def _wraps(owner: type) -> Callable[[Callable[..., Any]], None]:
    """Replaces the method of the same name. The new one gets the old as its first argument."""

    def replace(new: Callable[..., Any]) -> None:
        old = getattr(owner, new.__name__)
        setattr(owner, new.__name__, lambda *args, **named: new(old, *args, **named))

    return replace


@_for("sqs")
def _sqs() -> None:
    from moto.sqs.models import SQSBackend

    @_wraps(SQSBackend)
    def get_queue_attributes(old: Any, *args: Any) -> Any:
        """SQS writes a redrive policy with no spaces."""
        found = old(*args)
        if policy := found.get("RedrivePolicy"):
            found["RedrivePolicy"] = json.dumps(json.loads(policy), separators=(",", ":"))
        return found

    @_wraps(SQSBackend)
    def set_queue_attributes(old: Any, self: Any, name: str, attributes: Any) -> Any:
        """Setting another attribute leaves the policy as it is."""
        return old(self, name, {"Policy": self.get_queue(name).policy} | dict(attributes))


@_for("elasticfilesystem")
def _efs() -> None:
    from moto.efs.responses import EFSResponse

    def file_system(self: Any) -> Any:
        return self.efs_backend.file_systems_by_id[self._get_param("FileSystemId")]

    @_adds(EFSResponse)
    def put_backup_policy(self: Any) -> str:
        file_system(self)._backup = self._get_param("BackupPolicy")["Status"] == "ENABLED"
        return describe(self)

    def describe(self: Any) -> str:
        status = "ENABLED" if file_system(self)._backup else "DISABLED"
        return json.dumps({"BackupPolicy": {"Status": status}})

    @_adds(EFSResponse)
    def describe_backup_policy(self: Any) -> str:
        return describe(self)

    @_adds(EFSResponse)
    def delete_file_system_policy(self: Any) -> str:
        file_system(self).file_system_policy = None
        return "{}"


@_for("logs")
def _logs() -> None:
    from moto.logs.models import LogGroup
    from moto.logs.responses import LogsResponse

    @_wraps(LogsResponse)
    def create_log_group(old: Any, self: Any) -> Any:
        answer = old(self)
        group = self.logs_backend.groups[self._get_param("logGroupName")]
        group.log_group_class = self._get_param("logGroupClass", "STANDARD")
        return answer

    @_wraps(LogGroup)
    def to_describe_dict(old: Any, self: Any) -> Any:
        return old(self) | {"logGroupClass": getattr(self, "log_group_class", "STANDARD")}


@_for("rds")
def _rds() -> None:
    from moto.rds.models import DBCluster, DBInstance, DBParameterGroup

    @_wraps(DBInstance)
    def __init__(old: Any, self: Any, *args: Any, **named: Any) -> None:
        """The provider finds a database by this ID, which moto makes the same for all."""
        old(self, *args, **named)
        self.dbi_resource_id = f"db-{uuid.uuid4().hex[:26].upper()}"

    @_wraps(DBParameterGroup)
    def update_parameters(old: Any, self: Any, parameters: Any) -> None:
        old(self, [parameter | {"Source": "user"} for parameter in parameters])

    # Only the first version of Aurora Serverless has this.
    DBCluster.scaling_configuration_info = None  # type: ignore[assignment,method-assign]


@_for("apigateway")
def _api_gateway() -> None:
    from moto.apigatewayv2.models import DomainName

    @_wraps(DomainName)
    def to_json(old: Any, self: Any) -> Any:
        for configuration in self.domain_name_configurations:
            configuration["domainNameStatus"] = "AVAILABLE"
            configuration["apiGatewayDomainName"] = "d-1.execute-api.eu-west-1.amazonaws.com"
            configuration["hostedZoneId"] = "ZLY8HYME6SFDD"
            configuration.setdefault("ipAddressType", "ipv4")
        self.mutual_tls_authentication = self.mutual_tls_authentication or None
        return old(self)


def lift_deletion_protection(account: str, region: str) -> None:
    """What an operator would do in the console before a destroy."""
    from moto.dynamodb.models import dynamodb_backends
    from moto.rds.models import rds_backends

    rds = rds_backends[account][region]
    for database in rds.databases.values():
        database.deletion_protection = False
    for cluster in rds.clusters.values():
        cluster.deletion_protection = False
    for table in dynamodb_backends[account][region].tables.values():
        table.deletion_protection_enabled = False
