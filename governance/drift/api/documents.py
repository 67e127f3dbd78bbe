from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.drift import distances, permissions
from governance.drift.credit import Basis, credit_of_entries
from governance.drift.statistics.credit import Doubt, Verdict
from memory.web.pagination import list_of, whole_list
from memory.web.serializers import Extended, Number, Reply, Text
from memory.workspaces.api.base import ApiView


class DriftComponents(Reply):
    semantic = serializers.FloatField(allow_null=True, help_text="Null with no embedder.")
    lexical = serializers.FloatField()
    structural = serializers.FloatField()
    distributional = serializers.FloatField()


class VersionDrift(Reply):
    version = Number()
    step = serializers.FloatField(source="step.gdi", help_text="The index from the version before.")
    from_baseline = serializers.FloatField(source="from_baseline.gdi")
    components = DriftComponents(source="from_baseline", help_text="Of `from_baseline`.")


class DocumentDrift(Reply):
    baseline = Number()
    gdi = serializers.FloatField(help_text="The live version's Goal Drift Index from the baseline.")
    threshold = serializers.FloatField()
    alarm = serializers.BooleanField(help_text="Whether `gdi` is at or past `threshold`.")
    versions = VersionDrift(many=True)


class EntryCredit(Reply):
    entry = Text(source="id")
    revision = Text()
    runs = serializers.IntegerField(help_text="`used` or `served`, as `basis` says.")
    served = serializers.IntegerField()
    used = serializers.IntegerField()
    basis = serializers.ChoiceField([*Basis])
    effect = serializers.FloatField(
        source="estimate.effect",
        help_text="Their mean reward less that of comparable runs. It is observational. With "
        "nothing to compare it is 0, from -1 to 1.",
    )
    low = serializers.FloatField(
        source="estimate.low", help_text="A document's intervals hold together 95% of the time."
    )
    high = serializers.FloatField(
        source="estimate.high",
    )
    verdict = serializers.ChoiceField([*Verdict])
    doubt = serializers.ChoiceField(
        [*Doubt], source="estimate.doubt", allow_null=True, help_text="Why it is unknown."
    )


class DriftView(ApiView):
    @extend_schema(summary="Read a document's drift from its baseline", responses=DocumentDrift)
    def get(self, request: Request, document: str) -> Response:
        found = permissions.measured_document(self.actor, document)
        points, threshold = (
            distances.history(found),
            permissions.rules_of(self.actor).drift_threshold,
        )
        gdi = points[-1].from_baseline.gdi
        drift = Extended(
            found, gdi=gdi, threshold=threshold, alarm=gdi >= threshold, versions=points
        )
        return Response(DocumentDrift(drift).data)


class CreditView(ApiView):
    @extend_schema(summary="Read the credit of each live entry", responses=list_of(EntryCredit))
    def get(self, request: Request, document: str) -> Response:
        credits = credit_of_entries(self.actor, permissions.measured_document(self.actor, document))
        return Response(whole_list(EntryCredit, credits))
