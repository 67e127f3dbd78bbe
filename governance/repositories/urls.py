from django.urls import path

from governance.repositories import api as views

api = [
    path("checkout", views.CheckoutView.as_view()),
    path("checkout/versions", views.VersionsView.as_view()),
    path("checkout/push", views.PushView.as_view()),
    path("checkout/review", views.ReviewView.as_view()),
    path("checkout/merged", views.MergedView.as_view()),
]
