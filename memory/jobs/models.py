from django.db import models

from audit.fields import ID_LENGTH, id_field


class Job(models.Model):
    """Work that waits or runs. The row goes when the work is done."""

    id = id_field("job")
    workspace = models.CharField(max_length=ID_LENGTH, db_index=True)
    #: Whose work it is: an agent's id, or else the workspace's. Lanes take turns.
    lane = models.CharField(max_length=ID_LENGTH, blank=True, default="")
    name = models.CharField(max_length=60)
    arguments = models.JSONField()
    #: How often it failed by its own fault, and how often through an outage.
    attempts = models.PositiveIntegerField(default=0)
    outages = models.PositiveIntegerField(default=0, db_default=0)
    #: Starts in a row that never said how they ended, as when the process died, or one runs.
    unfinished = models.PositiveIntegerField(default=0, db_default=0)
    #: When the sweeper next sends it to the broker.
    due_at = models.DateTimeField(db_index=True)
    #: No worker may start it before then: another has it, or it is waiting out a failure.
    held_until = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["lane", "held_until"], name="jobs_by_lane")]

    def __str__(self) -> str:
        return f"{self.name} {self.id}"
