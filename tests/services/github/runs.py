"""Workflow runs, with their approvals and artifacts."""

import io
import zipfile
from pathlib import Path

from deployments import environment
from openapi import Json
from state import settings, show, store
from web import Refusal, Request, Response, one, page, route, where


def run(request: Request, item: Json) -> Json:
    repository = {"full_name": settings["repository"]}
    return {
        "html_url": f"{request.origin}/{settings['repository']}/actions/runs/{item['id']}",
        "path": ".github/workflows/iac.yml",
        "repository": repository,
        "head_repository": repository,
        "pull_requests": [],
    } | show(item)


@route("actions/get-workflow-run", "actions")
def get_run(request: Request) -> Response:
    return Response(run(request, one(store["runs"], id=request.params["run_id"])))


@route("actions/list-workflow-runs", "actions", "head_sha", "event", "branch", "status")
@route("actions/list-workflow-runs-for-repo", "actions", "head_sha", "event", "branch", "status")
def list_runs(request: Request) -> Response:
    get = request.query.get
    found = where(
        reversed(store["runs"]),
        workflow_id=request.params.get("workflow_id"),
        head_sha=get("head_sha"),
        event=get("event"),
        head_branch=get("branch"),
    )
    if status := get("status"):
        found = [item for item in found if status in (item["status"], item.get("conclusion"))]
    return page(request, [run(request, item) for item in found], "workflow_runs")


@route("actions/get-reviews-for-run", "actions")
def list_approvals(request: Request) -> Response:
    """As on GitHub, an approval names no attempt, job or time."""
    return Response(
        [
            show(item, "id", "run_id", "environment", "created_at", "updated_at")
            | {"environments": [{k: environment(item["environment"])[k] for k in ("id", "name")}]}
            for item in where(reversed(store["approvals"]), run_id=request.params["run_id"])
        ]
    )


@route("actions/list-workflow-run-artifacts", "actions", "name")
def list_artifacts(request: Request) -> Response:
    artifacts = f"{request.origin}/repos/{settings['repository']}/actions/artifacts"
    found = where(
        store["artifacts"], run_id=request.params["run_id"], name=request.query.get("name")
    )
    shown = [
        show(item, "run_id", "files", "folder")
        | {
            "archive_download_url": f"{artifacts}/{item['id']}/zip",
            "workflow_run": {"id": item["run_id"]},
        }
        for item in found
    ]
    return page(request, shown, "artifacts")


@route("actions/download-artifact", "actions")
def download_artifact(request: Request) -> Response:
    item = one(store["artifacts"], id=request.params["artifact_id"])
    if item["expired"]:
        raise Refusal(410, "Artifact has expired")
    return Response(b"", 302, {"Location": f"{request.origin}/_artifacts/{item['id']}"})


def artifact_zip(artifact_id: str) -> Response:
    item = one(store["artifacts"], id=artifact_id)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in item.get("files", {}).items():
            archive.writestr(name, text)
        for file in Path(item["folder"]).rglob("*") if "folder" in item else []:
            archive.write(file, file.relative_to(item["folder"]))
    return Response(buffer.getvalue())
