from django.apps import AppConfig


class RankerConfig(AppConfig):
    name = "governance.learning.ranker"
    # Tables and workspace exports know the app by this label.
    label = "recall"
