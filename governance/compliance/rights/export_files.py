"""The ZIP of an export: JSON, CSV and a report, written without holding them in memory."""

import csv
import io
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import get_template, render_to_string

from governance.compliance.models import SubjectRequest
from governance.compliance.rights import export_items, export_report, scan

_TEXTS = ("data.json", "data.csv", "report.html")
_COLUMNS = ("id", "type", "why", "provided_by_subject", "date", "text", "details", "received_by")
_MAIN_TEXTS = ("text", "body", "rationale", "query", "reason")
_DAMAGED = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)
_ITEMS_GO_HERE = "<!-- items -->"
_FORMULA_STARTS = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def nameless() -> IO[bytes]:
    """A file that no crash can leave behind."""
    return TemporaryFile(dir=settings.DATA_FOLDER)


def make_durable(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def write(file: IO[bytes], request: SubjectRequest) -> int:
    """Gives the number of items. A ZIP takes one member at a time, so the texts wait their turn."""
    with ZipFile(file, "w", ZIP_DEFLATED) as archive, ExitStack() as stack:
        spools = [
            stack.enter_context(io.TextIOWrapper(nameless(), "utf-8", newline="")) for _ in _TEXTS
        ]
        items = export_items.items(request, attach=archive.writestr)
        count = _fill(*spools, about=export_items.about(request), items=items)
        for name, spool in zip(_TEXTS, spools, strict=True):
            spool.seek(0)
            with archive.open(name, "w", force_zip64=True) as member:
                shutil.copyfileobj(spool.buffer, member)
    return count


def may_hold(path: Path, find: Callable[[str], object]) -> bool:
    """One that cannot be read may hold anything, and must not stop an erasure."""
    try:
        return any(map(find, _texts_in(path)))
    except _DAMAGED:
        return True


def _texts_in(path: Path) -> Iterator[str]:
    """All that a finished export says of its items."""
    with ZipFile(path) as archive:
        for name in set(archive.namelist()).difference(_TEXTS):
            yield from scan.texts_in(archive.read(name), with_keys=False)
        with archive.open("data.json") as lines:
            for line in lines:
                if line.startswith(b'{"id"'):
                    item = json.loads(line.rstrip(b",\n"))
                    yield from scan.texts_in(list(item.values()), with_keys=True)


def _fill(*spools: IO[str], about: dict[str, Any], items: Iterator[dict[str, Any]]) -> int:
    as_json, as_csv, as_html = spools
    head, tail = render_to_string("compliance/report.html", about).split(_ITEMS_GO_HERE)
    article, table = get_template("compliance/report_item.html"), csv.writer(as_csv)
    # One item a line, so that the file can be searched without loading it.
    as_json.write(f'{{"about": {_json(about)}, "items": [')
    as_csv.write("\ufeff")
    table.writerow(_COLUMNS)
    as_html.write(head)
    count = 0
    for count, item in enumerate(items, 1):
        as_json.write(f"{',' if count > 1 else ''}\n{_json(item)}")
        columns = _in_columns(item)
        table.writerow(formula_safe(_as_text(columns[name])) for name in _COLUMNS)
        as_html.write(article.render(export_report.in_words(item, columns["text"])))
    as_json.write("\n]}\n")
    as_html.write("" if count else "<p><strong>This search found nothing.</strong></p>")
    as_html.write(tail)
    return count


def _in_columns(item: dict[str, Any]) -> dict[str, Any]:
    main = next((name for name in _MAIN_TEXTS if name in item), "")
    moment = item.get("occurred_at") or item.get("created_at") or item.get("reported_at")
    return item | {
        "provided_by_subject": "yes" if item["provided_by_subject"] else "no",
        "date": moment.strftime("%Y-%m-%d %H:%M") if moment else "",
        "text": item.get(main, ""),
        "details": {name: item[name] for name in item if name not in (*_COLUMNS, main)},
        "received_by": ", ".join(item["received_by"]),
    }


def formula_safe(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else _json(value)


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
