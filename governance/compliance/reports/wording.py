"""What several parts of the report say in the same words."""

from datetime import datetime

from django.utils.dateformat import format as format_date

from governance.proposals.models import Proposal
from memory.documents.models import Document

PERSONS_BLOCK = "a person's core block"
LEFT_OUT = "Left out, as it is about one person."


def title_of(document: Document | Proposal | None) -> str:
    """Only a subject's core block is ever deleted, and its name may say who they are."""
    if document is None or document.subject_id:
        return PERSONS_BLOCK
    owner = document.owner if isinstance(document, Document) else None
    return f"{document.name} ({owner.name})" if owner else document.name


def day(moment: datetime) -> str:
    return format_date(moment, "j F Y")
