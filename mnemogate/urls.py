from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from governance.compliance import urls as compliance
from governance.compliance.integrity import urls as integrity
from governance.drift import urls as drift
from governance.evaluation import urls as evaluation
from governance.importers import urls as importers
from governance.learning.advisor import urls as advisor
from governance.learning.experiments import urls as experiments
from governance.learning.recall import urls as recall
from governance.learning.reflection import urls as reflection
from governance.notifications import urls as notifications
from governance.proposals import urls as proposals
from memory.documents import urls as documents
from memory.records import urls as records
from memory.runs import urls as runs
from memory.workspaces import urls as workspaces
from mnemogate import probes, status

#: Each has ``api`` routes and workspace ``pages``. Fixed words must come before ids.
APPS = [
    advisor,
    reflection,
    experiments,
    recall,
    drift,
    importers,
    compliance,
    integrity,
    proposals,
    evaluation,
    notifications,
    runs,
    records,
    documents,
    workspaces,
]

urlpatterns = [
    path("api/v1/", include([route for app in APPS for route in app.api])),
    path("api/v1/status", status.StatusView.as_view()),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/v1/docs", status.api_reference, name="api-reference"),
    path("healthz", probes.healthz),
    path("w/<str:workspace>/", include([route for app in APPS for route in app.pages])),
    *workspaces.account_pages,
]

handler400 = "memory.web.errors.bad_request"
handler404 = "memory.web.errors.not_found"
handler500 = "memory.web.errors.server_error"
