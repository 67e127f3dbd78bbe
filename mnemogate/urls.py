from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from governance.agents import urls as agents
from governance.browse import urls as browse
from governance.compliance import urls as compliance
from governance.compliance.integrity import urls as integrity
from governance.compliance.reports import urls as reports
from governance.drift import urls as drift
from governance.evaluation import urls as evaluation
from governance.forges import urls as forges
from governance.importers import urls as importers
from governance.incidents import urls as incidents
from governance.learning.advisor import urls as advisor
from governance.learning.ranker import urls as ranker
from governance.learning.reflection import urls as reflection
from governance.learning.trials import urls as trials
from governance.notifications import urls as notifications
from governance.onboarding import urls as onboarding
from governance.proposals import urls as proposals
from governance.repositories import urls as repositories
from memory.accounts import urls as accounts
from memory.documents import urls as documents
from memory.records import urls as records
from memory.records_api import urls as records_api
from memory.runs import urls as runs
from memory.workspaces import urls as workspaces
from mnemogate.runtime import probes, status

#: Fixed words must come before ids. Routes are tried in turn, so those of an agent's turn lead.
API = [
    *records_api.api,
    *runs.api,
    *reflection.api,
    *trials.api,
    *ranker.api,
    *drift.api,
    *compliance.api,
    *reports.api,
    *incidents.api,
    *repositories.api,
    *proposals.api,
    *notifications.api,
    *documents.api,
    *evaluation.api,
    *browse.api,
    *accounts.api,
    *workspaces.api,
]
PAGES = [
    *agents.pages,
    *onboarding.pages,
    *advisor.pages,
    *reflection.pages,
    *trials.pages,
    *ranker.pages,
    *drift.pages,
    *importers.pages,
    *compliance.pages,
    *integrity.pages,
    *reports.pages,
    *incidents.pages,
    *forges.pages,
    *proposals.pages,
    *browse.pages,
    *evaluation.pages,
    *notifications.pages,
    *runs.pages,
    *records.pages,
    *documents.pages,
    *workspaces.pages,
]

urlpatterns = [
    path("api/v1/", include(API)),
    path("api/v1/status", status.StatusView.as_view()),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/v1/docs", status.api_reference, name="api-reference"),
    path("healthz", probes.healthz),
    path("w/<str:workspace>/", include(PAGES)),
    *workspaces.account_pages,
    *accounts.urlpatterns,
]

handler400 = "memory.web.errors.bad_request"
handler404 = "memory.web.errors.not_found"
handler500 = "memory.web.errors.server_error"
