from django.urls import path

from governance.compliance.reports import views

api = [path("reports/oversight", views.OversightReportView.as_view())]

pages = [
    path("reports/oversight", views.report, name="activity-report"),
    path("reports/oversight/download", views.download, name="activity-report-download"),
]
