"""Handles the jobs in the queue. A real shop would do its work here."""

import logging

log = logging.getLogger(__name__)
log.setLevel(logging.INFO)


def handle(event: dict[str, list[dict[str, str]]], _context: object) -> None:
    for job in event["Records"]:
        log.info("handled the job %s", job["messageId"])
