from django.apps import AppConfig


class MnemogateConfig(AppConfig):
    name = "mnemogate"

    def ready(self) -> None:
        from mnemogate import celery  # noqa: F401 - makes it the app that jobs are sent through
