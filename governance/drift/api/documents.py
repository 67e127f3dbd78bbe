from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.drift import access, distances
from governance.drift.credit import Basis, Credit, credit_of_entries
from governance.drift.statistics.credit import Doubt, Verdict
from memory.web.pagination import list_of
from memory.web.serializers import Number, Reply, Text
from memory.workspaces.api.base import ApiView


class DriftComponents(Reply):
    semantic = serializers.FloatField(allow_null=True, help_text="Null with no embedder.")
    lexical = serializers.FloatField()
    structural = serializers.FloatField()
    distributional = serializers.FloatField()


class VersionDrift(Reply):
    version = Number()
    step = serializers.FloatField(help_text="The index from the version before.")
    from_baseline = serializers.FloatField()
    components = DriftComponents(help_text="Of `from_baseline`.")


class DocumentDrift(Reply):
    baseline = Number()
    gdi = serializers.FloatField(help_text="The live version's Goal Drift Index from the baseline.")
    threshold = serializers.FloatField()
    alarm = serializers.BooleanField(help_text="Whether `gdi` is at or past `threshold`.")
    versions = VersionDrift(many=True)


class EntryCredit(Reply):
    entry = Text()
    revision = Text()
    runs = serializers.IntegerField(help_text="`used` or `served`, as `basis` says.")
    served = serializers.IntegerField()
    used = serializers.IntegerField()
    basis = serializers.ChoiceField([*Basis])
    effect = serializers.FloatField(
        help_text="Their mean reward less that of comparable runs. It is observational. With "
        "nothing to compare it is 0, from -1 to 1."
    )
    low = serializers.FloatField(help_text="A document's intervals hold together 95% of the time.")
    high = serializers.FloatField()
    verdict = serializers.ChoiceField([*Verdict])
    doubt = serializers.ChoiceField([*Doubt], allow_null=True, help_text="Why it is unknown.")


class DriftView(ApiView):
    @extend_schema(summary="Read a document's drift from its baseline", responses=DocumentDrift)
    def get(self, request: Request, document: str) -> Response:
        found = access.measured_document(self.actor, document)
        points, threshold = distances.history(found), access.rules_of(self.actor).drift_threshold
        gdi = points[-1].from_baseline.gdi
        return Response(
            {
                "baseline": found.baseline,
                "gdi": gdi,
                "threshold": threshold,
                "alarm": gdi >= threshold,
                "versions": [
                    {
                        "version": point.version,
                        "step": point.step.gdi,
                        "from_baseline": point.from_baseline.gdi,
                        "components": DriftComponents(point.from_baseline).data,
                    }
                    for point in points
                ],
            }
        )


class CreditView(ApiView):
    @extend_schema(summary="Read the credit of each live entry", responses=list_of(EntryCredit))
    def get(self, request: Request, document: str) -> Response:
        credits = credit_of_entries(self.actor, access.measured_document(self.actor, document))
        return Response({"results": [*map(_present, credits)], "next": None})


def _present(credit: Credit) -> dict[str, object]:
    return {
        "entry": credit.id,
        "revision": credit.revision,
        "runs": credit.runs,
        "served": credit.served,
        "used": credit.used,
        "basis": credit.basis,
        "verdict": credit.verdict,
    } | credit.estimate._asdict()
