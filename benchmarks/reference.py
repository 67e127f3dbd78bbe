"""The product's routes, plus the least that DRF can do, served by the same process."""

from django.urls import path
from rest_framework.authentication import TokenAuthentication
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from memory.workspaces.hashing import hash_secret
from memory.workspaces.models import Key, Workspace
from mnemogate import urls


class BareAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[None, Key]:
        """One query with one join, as DRF's own makes for a token and its user."""
        return None, Key.objects.select_related("agent").get(secret_hash=hash_secret(key))


class BareRead(APIView):
    authentication_classes = [BareAuthentication]

    def get(self, request: Request) -> Response:
        assert isinstance(request.auth, Key)
        row = Workspace.objects.get(id=request.auth.workspace_id)
        return Response({"id": row.id, "name": row.name})


urlpatterns = [path("bare", BareRead.as_view()), *urls.urlpatterns]
