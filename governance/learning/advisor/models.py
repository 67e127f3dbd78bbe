from django.db import models

from audit.fields import id_field
from governance.learning.advisor.advice import Answers
from memory.workspaces.models import Agent


class Questionnaire(models.Model):
    """The latest answers about an agent. The advice is worked out from them whenever it is read."""

    id = id_field("qst")
    agent = models.OneToOneField(Agent, models.CASCADE, related_name="questionnaire")
    must_remember = models.BooleanField()
    must_improve = models.BooleanField()
    yeses = models.JSONField()
    failures = models.JSONField()
    signal = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.id

    @property
    def answers(self) -> Answers:
        return Answers(
            must_remember=self.must_remember,
            must_improve=self.must_improve,
            yeses=self.yeses,
            failures=self.failures,
            signal=self.signal,
        )
