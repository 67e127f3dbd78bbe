from django.urls import URLPattern, path

from governance.drift.api import documents as document_api

api = [
    path("documents/<str:document>/drift", document_api.DriftView.as_view()),
    path("documents/<str:document>/credit", document_api.CreditView.as_view()),
]
pages: list[URLPattern] = []
