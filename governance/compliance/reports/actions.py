from contextlib import suppress
from datetime import date

from django.db import transaction

from audit import sealer
from audit.errors import Invalid
from governance.compliance.reports import events, selectors, zip_file
from memory.workspaces.actors import Actor


def download(actor: Actor, since: date, until: date) -> tuple[str, bytes]:
    """The ZIP's name and content."""
    selectors.require_reader(actor)
    # If the log can no longer be sealed, the report says what is left uncovered.
    with suppress(Invalid):
        sealer.seal(actor.workspace_id)
    report = selectors.oversight_report(actor, since, until)
    content = zip_file.zipped(report)
    with transaction.atomic():
        events.DOWNLOADED.record(
            actor, actor.workspace_id, since=since.isoformat(), until=until.isoformat()
        )
    return zip_file.file_name(report), content
