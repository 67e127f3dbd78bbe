"""What compliance does when lower layers delete or send out data."""

from django.dispatch import receiver

from governance.compliance import disclosures
from governance.evaluation.models import Endpoint
from governance.evaluation.signals import block_sent, records_sent
from memory.jobs.queue import enqueue
from memory.workspaces.actors import Actor
from memory.workspaces.signals import data_deleted


@receiver(data_deleted)
def clean_up_soon(workspace_id: str, **_: object) -> None:
    enqueue("compliance.clean_up", workspace_id, workspace=workspace_id)


@receiver(records_sent)
def note_disclosure(actor: Actor, endpoint: Endpoint, record_ids: list[str], **_: object) -> None:
    disclosures.note_sent(actor, endpoint, record_ids)


@receiver(block_sent)
def note_judged(actor: Actor, endpoint: Endpoint, proposal: str, subject: str, **_: object) -> None:
    disclosures.note_judged(actor, endpoint, proposal, subject)
