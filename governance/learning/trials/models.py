from django.db import models

from memory.documents.models import Arm, Trial


class Conclusion(models.Model):
    """What has been made of a trial. Once it is concluded, later outcomes change nothing."""

    trial = models.OneToOneField(Trial, models.CASCADE, primary_key=True, related_name="conclusion")
    #: How many of the guards' planned looks have been used.
    looks = models.PositiveIntegerField(default=0)
    concluded_at = models.DateTimeField(null=True)
    winner = models.CharField(max_length=10, choices=Arm, blank=True)
    breached = models.JSONField(default=list)
    figures = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.trial_id
