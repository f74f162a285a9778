"""Mends moto where it answers otherwise than AWS's API reference says.

moto loads a service when it is first called, which keeps most tests quick. So each mend imports
what it needs, and runs at its service's first request.
"""

import json
import re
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


@_for("acm")
def _acm() -> None:
    from moto import settings

    # moto issues a certificate after a fixed minute, whatever DNS says.
    settings.ACM_VALIDATION_WAIT = 0


@_for("application-autoscaling")
def _application_autoscaling() -> None:
    from moto.applicationautoscaling.responses import ApplicationAutoScalingResponse

    tags: dict[str, dict[str, str]] = {}

    @_wraps(ApplicationAutoScalingResponse)
    def register_scalable_target(old: Any, self: Any) -> Any:
        answer = old(self)
        tags.setdefault(json.loads(answer)["ScalableTargetARN"], self._get_param("Tags", {}))
        return answer

    @_adds(ApplicationAutoScalingResponse)
    def list_tags_for_resource(self: Any) -> str:
        return json.dumps({"Tags": tags[self._get_param("ResourceARN")]})


@_for("ecs")
def _ecs() -> None:
    from moto.ecs.responses import EC2ContainerServiceResponse

    @_wraps(EC2ContainerServiceResponse)
    def create_service(old: Any, self: Any) -> Any:
        """ECS keeps these settings, and moto drops them."""
        answer = old(self)
        service = answer.result["service"]
        service.capacity_provider_strategy = self._get_param("capacityProviderStrategy")
        service.deployment_configuration = self._get_param("deploymentConfiguration")
        service.health_check_grace_period_seconds = self._get_param("healthCheckGracePeriodSeconds")
        return answer


@_for("ec2")
def _ec2() -> None:
    from moto.ec2.models.instances import Instance
    from moto.ec2.models.launch_templates import LaunchTemplateBackend

    @_wraps(Instance)
    def prep_nics(old: Any, self: Any, *args: Any, **named: Any) -> None:
        """An instance has the security groups of its first interface."""
        old(self, *args, **named)
        if not self.security_groups and args[0] and args[0][0].get("Groups"):
            self.security_groups = list(self.nics[0].group_set)

    @_wraps(LaunchTemplateBackend)
    def create_launch_template(old: Any, self: Any, *args: Any) -> Any:
        """A template's own tags are no part of what it launches."""
        data = args[2]
        tags = data.get("TagSpecifications", [])
        data["TagSpecifications"] = [it for it in tags if it["ResourceType"] != "launch-template"]
        return old(self, *args)


@_for("autoscaling")
def _autoscaling() -> None:
    from moto.autoscaling.responses import AutoScalingResponse

    @_wraps(AutoScalingResponse)
    def create_auto_scaling_group(old: Any, self: Any) -> Any:
        answer = old(self)
        group = self.autoscaling_backend.autoscaling_groups[self._get_param("AutoScalingGroupName")]
        group.default_instance_warmup = self._get_param("DefaultInstanceWarmup")
        group.capacity_reservation_specification = {"CapacityReservationPreference": "default"}
        return answer

    @_wraps(AutoScalingResponse)
    def put_scaling_policy(old: Any, self: Any) -> Any:
        answer = old(self)
        policy = self.autoscaling_backend.policies[self._get_param("PolicyName")]
        policy.enabled = self._get_param("Enabled", True)
        policy.predictive_scaling_configuration = self._get_param("PredictiveScalingConfiguration")
        return answer


@_for("cloudfront")
def _cloudfront() -> None:
    from moto.cloudfront import responses
    from moto.cloudfront.models import CacheBehaviour, ViewerCertificate

    # A behavior that has a cache policy has no forwarded values, and the catalog makes no other.
    for name, template in list(vars(responses).items()):
        if name.endswith("_TEMPLATE"):
            legacy = re.compile("<ForwardedValues>.*?</ForwardedValues>", re.DOTALL)
            setattr(responses, name, legacy.sub("", template))

    @_wraps(CacheBehaviour)
    def __init__(old: Any, self: Any, config: Any) -> None:
        old(self, config | {"OriginRequestPolicyId": config.get("OriginRequestPolicyId") or ""})

    def with_own_certificate(self: Any, config: Any, old: Any = ViewerCertificate.__init__) -> None:
        old(self, {"CloudFrontDefaultCertificate": "ACMCertificateArn" not in config} | config)

    ViewerCertificate.__init__ = with_own_certificate  # type: ignore[method-assign]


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
