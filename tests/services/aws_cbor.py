"""CloudWatch for clients that speak CBOR, as the AWS provider does. moto speaks only its JSON."""

import json
from typing import Any
from wsgiref.types import WSGIApplication

from botocore.parsers import RpcV2CBORParser  # type: ignore[import-untyped]
from botocore.serialize import RpcV2CBORSerializer  # type: ignore[import-untyped]
from moto.core.utils import get_service_model
from werkzeug import Request, Response
from werkzeug.test import Client

HEADERS = {"Smithy-Protocol": "rpc-v2-cbor", "Content-Type": "application/cbor"}


def is_cbor(request: Request) -> bool:
    return request.mimetype == HEADERS["Content-Type"]


def through_json(moto: WSGIApplication, request: Request) -> Response:
    _, _, target, _, action = request.path.split("/")
    parser = RpcV2CBORParser()
    stream = parser.get_peekable_stream_from_bytes(request.get_data())
    answer = Client(moto).post(
        "/",
        data=json.dumps(parser.parse_data_item(stream), default=str),
        content_type="application/x-amz-json-1.0",
        headers={
            "X-Amz-Target": f"{target}.{action}",
            "Authorization": request.headers["Authorization"],
            "X-Amz-Security-Token": request.headers.get("X-Amz-Security-Token", ""),
        },
    )
    if answer.status_code != 200:
        return answer
    shape: Any = get_service_model("cloudwatch").operation_model(action).output_shape
    body = bytearray()
    if shape:
        RpcV2CBORSerializer()._serialize_data_item(body, json.loads(answer.data or "{}"), shape)
    return Response(bytes(body), headers=HEADERS)
