"""What is said, in each format. It is made of a topic's title, ids, numbers and a link."""

import json
import re

from django.conf import settings

from governance.notifications.models import Delivery, Format
from governance.notifications.topics import TOPICS

DIGEST = "digest"

_SLACK_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
#: An id tells a reader nothing, and the link leads to what it stands for.
_ID = re.compile(r"[a-z]{3}_[0-9a-z]{20,}")
_LABELS = {"baseline": "Signed-off version", "kappa": "Agreement beyond chance"}


def title(topic: str) -> str:
    if topic == DIGEST:
        return "Your daily digest"
    return TOPICS[topic].title if topic in TOPICS else topic


def absolute(link: str) -> str:
    return f"{settings.BASE_URL}{link}"


def facts(delivery: Delivery) -> list[str]:
    return [
        f"{_LABELS.get(name) or name.replace('_', ' ').capitalize()}: {_shown(value)}"
        for name, value in sorted(delivery.data.items())
        if value not in (None, "", []) and not _ID.fullmatch(str(value))
    ]


def body(delivery: Delivery, format: str) -> bytes:
    payload = _for_slack(delivery) if format == Format.SLACK else _for_webhook(delivery)
    return json.dumps(payload, sort_keys=True, separators=(",", ":")).encode()


def _for_webhook(delivery: Delivery) -> dict[str, object]:
    return {
        "type": delivery.topic,
        "timestamp": delivery.created_at.isoformat(),
        "data": {
            "workspace": delivery.workspace_id,
            "target": delivery.target,
            "document": delivery.document or None,
            "title": title(delivery.topic),
            "url": absolute(delivery.link),
            "details": delivery.data,
        },
    }


def _for_slack(delivery: Delivery) -> dict[str, object]:
    url, heading, context = (
        text.translate(_SLACK_ESCAPES)
        for text in (
            absolute(delivery.link),
            title(delivery.topic),
            " · ".join([delivery.workspace.name, *facts(delivery)]),
        )
    )
    return {"text": f"<{url}|{heading}>\n{context}", "unfurl_links": False}


def _shown(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.4g}"
        case list():
            return ", ".join(map(_shown, value))
    return str(value)
