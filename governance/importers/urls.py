from django.urls import URLPattern, path

from governance.importers import pages as views

api: list[URLPattern] = []
pages = [
    path("import", views.upload, name="import"),
    path("import/<str:import_id>", views.progress, name="import-progress"),
]
