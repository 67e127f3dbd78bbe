"""Access and portability: a ZIP of everything found, written without holding it in memory."""

import csv
import json
import shutil
from collections.abc import Callable, Iterator
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Q
from django.template.loader import get_template, render_to_string
from django.utils import timezone

from audit.registry import Holds
from governance.compliance import events
from governance.compliance.models import EXPORTS, Purge, RequestStatus, SubjectRequest, Why
from governance.compliance.rights import progress, scanning, search
from governance.compliance.rights.describing import Described, described
from memory.cleaning import map_strings
from memory.jobs.queue import enqueue
from memory.text.identifiers import Mentions, replaced
from memory.text.spans import Span
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked
from memory.workspaces.models import Identifier, Subject

OTHER_PERSON = "[another person]"
_COLUMNS = ("id", "type", "why", "provided_by_subject", "date", "text", "details", "received_by")
_ITEMS_GO_HERE = "<!-- items -->"


def export(actor: Actor, request: SubjectRequest) -> None:
    started = timezone.now()
    progress.begin(request, "Searching")
    search.refresh(request)
    path = request.export_path
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        count = _write(archive, request)

    with locked(actor.workspace):
        request.refresh_from_db()
        erasing = actor.workspace.subject_requests.filter(
            type="erasure", status=RequestStatus.RUNNING
        )
        if (
            erasing.exists()
            or Purge.objects.filter(
                workspace=actor.workspace_id, requested_at__gte=started
            ).exists()
        ):
            path.unlink(missing_ok=True)
            raise RuntimeError("Data was being erased while it was read. The job will run again.")
        request.result = {"count": count}
        days = timedelta(days=actor.workspace.policy.export_days)
        request.ends_at = request.ends_at or timezone.now() + days
        progress.move(actor, request, RequestStatus.COMPLETED)


def withdraw_exports(actor: Actor, mentions: Mentions | str, *, of: Subject | None = None) -> None:
    """Delete this subject's exports, and make anew any other that holds these words."""

    def holds_them(text: str) -> bool:
        return mentions in text if isinstance(mentions, str) else bool(mentions.find(text))

    for request in actor.workspace.subject_requests.filter(type__in=EXPORTS):
        if not request.export_path.exists():
            continue
        is_theirs = of is not None and request.subject_id == of.id
        if is_theirs or any(map(holds_them, _texts_of(request))):
            with locked(actor.workspace):
                request.export_path.unlink(missing_ok=True)
                if not is_theirs and request.status == RequestStatus.COMPLETED:
                    progress.move(actor, request, RequestStatus.RUNNING)
                    enqueue("compliance.execute", request.id, workspace=actor.workspace_id)


def delete_expired() -> None:
    """Also those whose request is gone, as after a restore or a workspace's deletion."""
    for path in (settings.DATA_FOLDER / "exports").glob("*.zip"):
        request = SubjectRequest.objects.filter(id=path.stem).select_related("workspace").first()
        if request is None:
            path.unlink(missing_ok=True)
        elif request.status != RequestStatus.RUNNING and not request.has_download:
            with locked(request.workspace):
                events.EXPORT_EXPIRED.record(Actor.system(request.workspace), request.id)
                path.unlink(missing_ok=True)


def _write(archive: ZipFile, request: SubjectRequest) -> int:
    """A ZIP takes one member at a time, so the three texts wait in files that have no name."""
    about = _about(request)
    head, tail = render_to_string("compliance/report.html", about).split(_ITEMS_GO_HERE)
    item_template = get_template("compliance/report_item.html")
    count = 0
    with _spool() as as_json, _spool() as as_csv, _spool() as as_html:
        # One item a line, so that the file can be searched without loading it.
        as_json.write(f'{{"about": {_json(about)}, "items": [')
        as_csv.write("\ufeff")
        table = csv.writer(as_csv)
        table.writerow(_COLUMNS)
        as_html.write(head)
        for count, item in enumerate(_items(archive, request), 1):
            as_json.write(f"{',' if count > 1 else ''}\n{_json(item)}")
            table.writerow(map(_formula_safe, _cells(item)))
            as_html.write(item_template.render(dict(zip(_COLUMNS, _cells(item), strict=True))))
        as_json.write("\n]}\n")
        as_html.write(tail)
        for name, spool in {
            "data.json": as_json,
            "data.csv": as_csv,
            "report.html": as_html,
        }.items():
            spool.seek(0)
            with archive.open(name, "w", force_zip64=True) as member:
                shutil.copyfileobj(spool.buffer, member)  # type: ignore[attr-defined]
    return count


def _items(archive: ZipFile, request: SubjectRequest) -> Iterator[dict[str, Any]]:
    others_in = _finder_of_others(request)
    copies = [
        each.model._meta.label
        for each in scanning.searched_models()
        if {each.fields[name] for name in scanning.searched_fields(each)} == {Holds.COPY}
    ]
    wanted = request.items.filter(included=True).exclude(model__in=copies)
    for items in progress.working_through(
        request, "Writing", wanted, scanning.LARGE_ROWS_AT_ONCE * 5
    ):
        for each in described(items):
            yield _exported(archive, each, others_in)


def _exported(
    archive: ZipFile, each: Described, others_in: Callable[[str], list[Span]]
) -> dict[str, Any]:
    values = dict(each.values)
    for name, value in each.values.items():
        if isinstance(value, bytes):
            # Bytes cannot be masked, so only the subject's own, naming nobody else, are copied.
            (text,) = scanning.texts_in(value, with_keys=False)
            values[name] = "A binary file, left out because it may hold other people's data."
            if each.item.why == Why.TAGGED and not others_in(text):
                values[name] = f"files/{each.item.key}.bin"
                archive.writestr(values[name], value)
    return {
        "id": each.item.key,
        "type": each.noun,
        "why": each.item.why,
        "provided_by_subject": each.item.why == Why.TAGGED and each.context.get("source") == "user",
        **each.context,
        **map_strings(values, lambda text: replaced(text, others_in(text), OTHER_PERSON)),
        "received_by": each.recipients,
    }


def _finder_of_others(request: SubjectRequest) -> Callable[[str], list[Span]]:
    """Mentions of other subjects, except where the same words are this subject's own."""
    others = request.workspace.subjects.exclude(
        Q(id=request.subject_id) | Q(erased_at__isnull=False)
    )
    known = Identifier.objects.filter(subject__in=others).values_list("id", "text")
    theirs = Mentions(dict(others.values_list("id", "external_id")) | dict(known))
    own = Mentions({each.id: each.text for each in search.identifiers_of(request.subject)})

    def others_in(text: str) -> list[Span]:
        spans = theirs.find(text)
        mine = own.find(text) if spans else []
        return [s for s in spans if not any(m.start <= s.start and s.end <= m.end for m in mine)]

    return others_in


def _about(request: SubjectRequest) -> dict[str, Any]:
    policy = request.workspace.policy
    return {
        "request": request.id,
        "type": request.type,
        "made_at": timezone.now(),
        "subject": request.subject.external_id,
        "identifiers": [*search.chosen_identifiers(request).values()],
        "controller": policy.controller,
        "purposes": policy.processing_purposes,
        "other_recipients": policy.other_recipients,
        "retention_days": policy.retention_days(),
    }


def _cells(item: dict[str, Any]) -> list[str]:
    main = next((name for name in ("text", "body", "rationale", "query") if name in item), "")
    moment = item.get("occurred_at") or item.get("created_at")
    details = {name: value for name, value in item.items() if name not in (*_COLUMNS, main)}
    return [
        *(item[name] for name in ("id", "type", "why")),
        "yes" if item["provided_by_subject"] else "no",
        moment.strftime("%Y-%m-%d %H:%M") if moment else "",
        item.get(main, ""),
        _json(details),
        ", ".join(item["received_by"]),
    ]


def _formula_safe(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    starts = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")
    return f"'{cell}" if cell.startswith(("\t", "\r")) or cell.lstrip().startswith(starts) else cell


def _texts_of(request: SubjectRequest) -> Iterator[str]:
    try:
        with ZipFile(request.export_path) as archive:
            for name in archive.namelist():
                if name.startswith("files/"):
                    yield from scanning.texts_in(archive.read(name), with_keys=False)
            with archive.open("data.json") as lines:
                for line in lines:
                    whole = line.rstrip(b",\n") + (b"]}" if line.startswith(b'{"about"') else b"")
                    if whole.startswith(b"{"):
                        yield from scanning.texts_in(json.loads(whole), with_keys=True)
    except (BadZipFile, KeyError, FileNotFoundError):
        # It is being written, and its writer will notice the erasure.
        return


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)


def _spool() -> IO[str]:
    return TemporaryFile("w+", encoding="utf-8", newline="", dir=settings.DATA_FOLDER)
