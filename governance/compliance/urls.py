from django.urls import URLPattern, path

from governance.compliance.pages import activity

api: list[URLPattern] = []
pages = [path("activity", activity, name="activity")]
