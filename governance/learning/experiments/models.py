from django.db import models

from memory.documents.models import Arm, Experiment


class Evaluation(models.Model):
    """What has been made of a trial. Once it is concluded, later outcomes change nothing."""

    experiment = models.OneToOneField(
        Experiment, models.CASCADE, primary_key=True, related_name="evaluation"
    )
    #: How many of the guards' planned looks have been used.
    looks = models.PositiveIntegerField(default=0)
    concluded_at = models.DateTimeField(null=True)
    winner = models.CharField(max_length=10, choices=Arm, blank=True)
    breached = models.JSONField(default=list)
    figures = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.experiment_id
