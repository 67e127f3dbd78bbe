from django.urls import path

from governance.evaluation.api import cases as cases_api
from governance.evaluation.api import check_keys
from governance.evaluation.pages import cases, endpoints

api = [
    path("agents/<str:agent>/cases", cases_api.CasesView.as_view()),
    path("agents/<str:agent>/cases/batch", cases_api.BatchView.as_view()),
    path("agents/<str:agent>/cases/<str:id>", cases_api.CaseView.as_view()),
    path("check-keys", check_keys.CheckKeysView.as_view()),
    path("check-keys/<str:id>/revoke", check_keys.RevokeView.as_view()),
]

_CASES = "agents/<str:agent_id>/cases"

pages = [
    path("endpoints", endpoints.index, name="endpoints"),
    path("endpoints/<str:use>", endpoints.save, name="endpoint-save"),
    path("endpoints/<str:use>/try", endpoints.try_it, name="endpoint-try"),
    path("endpoints/<str:use>/remove", endpoints.remove, name="endpoint-remove"),
    path("check-keys", endpoints.issue_key, name="check-key"),
    path("check-keys/<str:key_id>/revoke", endpoints.revoke_key, name="check-key-revoke"),
    path(_CASES, cases.index, name="agent-cases"),
    path(f"{_CASES}/new", cases.edit, name="agent-case-new"),
    path(f"{_CASES}/import", cases.upload, name="agent-cases-import"),
    path(f"{_CASES}/export", cases.export, name="agent-cases-export"),
    path(f"{_CASES}/clear", cases.clear, name="agent-cases-clear"),
    path(f"{_CASES}/<str:case_id>", cases.edit, name="agent-case"),
    path(f"{_CASES}/<str:case_id>/remove", cases.remove, name="agent-case-remove"),
]
