from importlib import import_module

from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "memory.runs"

    def import_models(self) -> None:
        super().import_models()
        import_module("memory.runs.thread_models")
