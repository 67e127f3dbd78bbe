from django.apps import AppConfig


class ComplianceConfig(AppConfig):
    name = "governance.compliance"

    def ready(self) -> None:
        from governance.compliance import receivers  # noqa: F401 - connects them
