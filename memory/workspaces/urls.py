from django.contrib.auth.views import LoginView, LogoutView
from django.urls import URLPattern, path

from memory.workspaces.api.subjects import SubjectsView
from memory.workspaces.pages import signing_in

api = [path("subjects", SubjectsView.as_view())]

pages: list[URLPattern] = []

account_pages = [
    path("", signing_in.home, name="home"),
    path("sign-in", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-in/<str:secret>", signing_in.with_link, name="sign-in-link"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
]
