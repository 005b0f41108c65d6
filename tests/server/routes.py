"""What each route of the server asks of a caller. A new route needs a line here."""

import re

from fastapi.routing import iter_route_contexts

from hardwon.server.app import create_app
from tests.made_once import with_shared_routes

OPEN, SIGNED_IN = "open", "signed in"
# `~` is /api/team, and `~p` a project under it.
_NEEDS = {
    OPEN: """
        GET /healthz /metrics /signin
        POST /signin ~/login
    """,
    SIGNED_IN: """
        GET ~/me /api/openapi.json
        POST /signout
        DELETE ~/tokens/{token}
    """,
    "memory:read": """
        GET / /waiting /inbox /case /lessons /lessons/new /lesson /lesson/edit /health /health/finding
        GET /skills /skills/new /skills/import /skill /skill/edit /library /library/page /library/ask
        GET /delivery /delivery/attempts /delivery/attempt /delivery/channels /profile /profile/recipe
        GET /evidence /evidence/events /evidence/receipts /evidence/export
        GET /playbooks /playbooks/new /playbook /playbook/issue /playbook/run
        GET /api/lessons /api/lessons/{id} /api/near /api/search /api/cases /api/cases/{id}
        GET /api/manifests /api/manifests/{attempt} /api/assessment /api/report
        GET /members /tokens /audit-log /projects /project
        GET /rollout /rollout/versions /rollout/compare /rollout/settings /rollout/keys /devices
        GET /search ~/search ~/near /delivery/team /inbox/elsewhere /inbox/several ~p/queue ~p/runs ~p/index
        GET ~/members ~/tokens ~/audit-log ~/projects ~/keys ~p ~p/decisions ~p/rollout
        POST /members/link /tokens/new /tokens/revoke ~/tokens ~p/package
        PUT ~p/manifest
    """,
    "memory:ingest": "POST /api/lessons ~p/push ~p/index /projects/index",
    "receipts:write": "POST ~p/receipts ~p/runs/{run}/claim ~p/runs/{run}/report",
    "review": """
        POST /inbox/decide /inbox/replay /library/review /skill/switch /api/assessment ~p/queue/decide
        POST /inbox/several /inbox/undo
        POST /lessons/new /lesson/edit /lesson/repropose /lesson/forget /lesson/decide/{decision}
        POST /case/save /case/cause /case/remedy /case/resolve /case/draft /case/review /case/receipt
        POST /case/sighting /case/compare /evidence/assess /evidence/judge
        POST /health/audit /health/baseline /health/finding /playbook/issues /playbook/queue /playbook/cancel
    """,
    "admin": """
        GET /member
        POST /skills/new /skill/edit /skills/map /skills/import /skills/import/preview /playbooks/new
        POST /profile/scan /profile/protect /profile/unprotect /profile/recipe /profile/trust
        POST /delivery/transcripts /delivery/channels /playbooks/delete
        POST /rollout/decide /rollout/settings /rollout/keys
        POST /members/invite /members/change /members/remove ~/members ~/members/{member}/link
        POST /projects/new /projects/attach /projects/unpublish /projects/delete
        POST ~/projects ~/keys ~p/rollout/{version}
        PUT ~/members/{member} ~p/repository ~p/rollout
        DELETE ~/members/{member} ~p/published ~p
    """,
}


def _listed(text):
    for method, *paths in map(str.split, text.strip().splitlines()):
        for path in paths:
            yield method, path.replace("~p", "~/projects/{project}").replace("~", "/api/team")


NEEDS = {route: need for need, text in _NEEDS.items() for route in _listed(text)}
WHOLE_WORKSPACE = set(
    _listed("POST ~/projects ~/keys /rollout/keys /projects/new /projects/delete\nDELETE ~p")
)
NOT_FOR_DEVICES = set(_listed("POST ~/tokens /tokens/new /members/link"))


def routes_of(node):
    """From the application itself, with the names that each takes in its query."""
    found = {}
    for route in iter_route_contexts(with_shared_routes(create_app)(node).routes):
        for method in (route.methods or set()) - {"HEAD"}:
            dependant = getattr(route, "dependant", None)
            found.setdefault((method, route.path_format), _query_names(dependant) if dependant else set())
    return found


def _query_names(dependant):
    return {it.alias for it in dependant.query_params}.union(*map(_query_names, dependant.dependencies))


def filled(path, values):
    return re.sub(r"\{(\w+)\}", lambda found: str(values.get(found[1], values["id"])), path)
