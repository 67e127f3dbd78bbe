from django.apps import AppConfig


class TrialsConfig(AppConfig):
    name = "governance.learning.trials"
    # Tables and workspace exports know the app by this label.
    label = "experiments"
