from django.db import models

from audit.fields import id_field
from governance.proposals.models.proposals import Proposal


class Judgement(models.Model):
    """A judge's answer to one request, kept so that the same text is not paid for twice."""

    id = id_field("jdg")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="judgements")
    #: A keyed digest of the judge and the request.
    key = models.CharField(max_length=64, db_index=True)
    #: The fixed words and numbers. Null if the provider refused.
    answer = models.JSONField(null=True)
    #: The provider's own reason for that. Only admins read it.
    refusal = models.TextField(blank=True)

    class Meta:
        verbose_name = "judge's answer"

    def __str__(self) -> str:
        return self.id


class Remark(models.Model):
    """What a judge said of one change, in its own words. Agents never read it."""

    id = id_field("rmk")
    judgement = models.ForeignKey(Judgement, models.CASCADE, related_name="remarks")
    change = models.PositiveIntegerField()
    quote = models.TextField(blank=True)
    consequence = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name = "judge's remark"

    def __str__(self) -> str:
        return self.id
