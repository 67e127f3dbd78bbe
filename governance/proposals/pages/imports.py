from django.http import Http404, HttpRequest, HttpResponse


def upload(request: HttpRequest, workspace: str) -> HttpResponse:
    """Never reached: governance.importers has the same route, and its routes come first."""
    raise Http404
