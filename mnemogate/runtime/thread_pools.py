"""Which of a web process's pools of threads answers a request."""

import re

COMMON, EMERGENCY = "web", "emergency"

_IN = r"/(?:api/v1|w/[^/]+)"
_EMERGENCIES = re.compile(
    rf"{_IN}/(?:.+/(?:revoke|suspend|contain|retract|curate|stop)|incidents(?:/new|/[^/]+/act)?)"
)
#: Routes that wait for an outside service, by that service. A test finds any that is missing.
#: The embedder needs no pool, since a request gives it only a moment, and then none at all.
CALLING_OUT = {
    "archive": re.compile(rf"\w+ {_IN}/(?:activity|events|reports/oversight.*|integrity/bundle)"),
    "endpoint": re.compile(rf"POST {_IN}/(?:endpoints/[^/]+/try|judge/save)"),
    "forge": re.compile(rf"POST {_IN}/agents/[^/]+/forge/test"),
    "mail": re.compile(rf"POST {_IN}/(?:invitations|members/[^/]+/link)|\w+ /account/address.*"),
    "sso": re.compile(r"\w+ /sso(?:/callback)?"),
    "webhook": re.compile(rf"POST {_IN}/channels/[^/]+/test"),
}


def pool_for(method: str, path: str) -> str:
    if method == "POST" and _EMERGENCIES.fullmatch(path):
        return EMERGENCY
    request = f"{method} {path}"
    return next((name for name, its in CALLING_OUT.items() if its.fullmatch(request)), COMMON)
