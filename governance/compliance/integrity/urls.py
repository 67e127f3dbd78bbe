from django.urls import path

from governance.compliance.integrity.pages import download, integrity, verify_now

pages = [
    path("integrity", integrity, name="integrity"),
    path("integrity/verify", verify_now, name="integrity-verify"),
    path("integrity/bundle", download, name="integrity-bundle"),
]
