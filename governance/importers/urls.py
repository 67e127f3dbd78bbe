from django.urls import path

from governance.importers import pages as views

pages = [
    path("import", views.upload, name="import"),
    path("import/<str:import_id>", views.progress, name="import-progress"),
]
