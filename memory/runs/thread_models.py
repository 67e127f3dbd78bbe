from django.db import models

from memory import limits
from memory.runs.models import Checkpoint


class ThreadPart(models.Model):
    """Where a checkpoint stands in a framework's thread.

    A thread's checkpoints all belong to one run, and so are exported, restricted, erased and
    expired as any run's are.
    """

    checkpoint = models.OneToOneField(Checkpoint, models.CASCADE, related_name="part")
    thread = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    namespace = models.TextField(blank=True)
    #: The caller's id for a step. Later steps sort higher.
    step = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    #: Blank for the step's state. Other parts, such as pending writes, go along with that.
    name = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)

    class Meta:
        verbose_name = "place of a checkpoint"
        indexes = [models.Index(fields=["thread", "step"], name="thread_parts_by_step")]

    def __str__(self) -> str:
        return self.checkpoint_id
