from django.apps import AppConfig


class ForgesConfig(AppConfig):
    name = "governance.forges"
