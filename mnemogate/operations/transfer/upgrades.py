"""Bringing an older file's rows forward to today's models.

A new table starts empty, and a new column takes its default. A migration that does more (renames,
removes or rewrites) needs a step here, which a test insists on. What no step maps is refused.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace

from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from governance.compliance.rights.scan import current_label
from memory.errors import Invalid
from memory.records.wording import terms_for
from memory.text.passages import WHOLE
from mnemogate.operations.transfer import tables, values
from mnemogate.operations.transfer.container import NEWER, Reader, Row, part_for


@dataclass(frozen=True)
class Step:
    """What one migration did to stored rows. Tables go by their labels before it."""

    rows: Mapping[str, Callable[[Row], Row]] = field(default_factory=dict)
    #: Each table's new label, or None if it was dropped.
    tables: Mapping[str, str | None] = field(default_factory=dict)
    #: For each new table that it filled: the table that it was filled from, and each row's row.
    fills: Mapping[str, tuple[str, Callable[[Row], Row]]] = field(default_factory=dict)


def _hold_of(subject: Row) -> Row:
    """Empty for a subject who was under none."""
    if not subject["held_at"]:
        return {}
    return {
        "id": subject["id"].replace("sub_", "hld_"),
        "subject": subject["id"],
        "reason": subject["hold_reason"],
        "placed_at": subject["held_at"],
    }


def _without_hold_reason(subject: Row) -> Row:
    return {name: value for name, value in subject.items() if name != "hold_reason"}


def _renamed(**new_names: str) -> Callable[[Row], Row]:
    return lambda row: {new_names.get(name, name): value for name, value in row.items()}


def _relabelled(item: Row) -> Row:
    return item | {"model": current_label(item["model"])}


def _never_low(proposal: Row) -> Row:
    is_drafted = proposal["proposer"] == "system" and proposal["purpose"] != "rollback"
    waits = proposal["status"] not in ("applied", "rejected", "withdrawn", "expired")
    is_raised = waits and (proposal["agent"] or is_drafted) and not proposal["subject"]
    return proposal | {"risk": "medium"} if is_raised and proposal["risk"] == "low" else proposal


def _by_passage(record: Row) -> Row:
    terms = values.plain(terms_for(SimpleNamespace(**record)))
    is_cut = terms != record["terms"] and len(record["text"]) > WHOLE
    return record | {"terms": terms} | ({"vector": None, "embedder": ""} if is_cut else {})


_TO_TRIAL = _renamed(experiment="trial")
_TO_ENCRYPTED = _renamed(
    sealed_url="encrypted_url",
    sealed_secret="encrypted_secret",
    sealed_old_secret="encrypted_old_secret",
)

#: By app and migration, the oldest first.
STEPS: dict[tuple[str, str], Step] = {
    ("audit", "0003_triggers"): Step(),
    ("compliance", "0002_items_follow_renamed_models"): Step(rows={"compliance.Item": _relabelled}),
    ("compliance", "0004_holds_from_subjects"): Step(
        fills={"compliance.Hold": ("workspaces.Subject", _hold_of)}
    ),
    ("workspaces", "0002_vouched_identifiers_and_holds"): Step(
        rows={"workspaces.Subject": _without_hold_reason}
    ),
    ("documents", "0002_rename_experiment_trial"): Step(
        rows={"documents.Document": _TO_TRIAL, "documents.Assignment": _TO_TRIAL},
        tables={"documents.Experiment": "documents.Trial"},
    ),
    ("evaluation", "0002_rename_encrypted_secret"): Step(
        rows={"evaluation.Endpoint": _TO_ENCRYPTED}
    ),
    ("experiments", "0002_rename_evaluation_conclusion"): Step(
        rows={"experiments.Evaluation": _TO_TRIAL},
        tables={"experiments.Evaluation": "experiments.Conclusion"},
    ),
    ("notifications", "0002_rename_encrypted_columns"): Step(
        rows={"notifications.Channel": _TO_ENCRYPTED}
    ),
    ("proposals", "0002_rename_replay_result_and_reread"): Step(
        rows={"proposals.Attempt": _renamed(trial="result")},
        tables={
            "proposals.Trial": "proposals.ReplayResult",
            "proposals.SecondLook": "proposals.Reread",
        },
    ),
    ("proposals", "0005_no_low_risk_by_agents"): Step(rows={"proposals.Proposal": _never_low}),
    ("records", "0003_terms_by_passage"): Step(rows={"records.Record": _by_passage}),
}


@dataclass(frozen=True)
class Table:
    model: type[Model]
    reader: Reader
    part: str
    changes: list[Callable[[Row], Row]]
    #: Its part is another table's, and only some of those rows give one here.
    is_filled: bool = False

    def __len__(self) -> int:
        if self.is_filled:
            return sum(1 for _ in self)
        return self.reader.manifest.parts[self.part].rows or 0

    def __iter__(self) -> Iterator[Row]:
        """Rows with exactly today's columns."""
        fields = {each.name: each for each in self.model._meta.concrete_fields}
        for row in self.reader.rows(self.part):
            for change in self.changes:
                row = change(row)
            if self.is_filled and not row:
                continue
            if unknown := row.keys() - fields.keys():
                raise Invalid(
                    f"This release has no place for {self.model._meta.label}.{min(unknown)}."
                )
            yield row | {name: _default(fields[name]) for name in fields.keys() - row.keys()}


def tables_in(reader: Reader) -> dict[type[Model], Table]:
    made_at = set(reader.manifest.migrations)
    on_disk = MigrationLoader(None).disk_migrations
    squashed = {(app, name) for each in on_disk.values() for app, name in each.replaces}
    if made_at - on_disk.keys() - squashed:
        raise Invalid(NEWER)
    steps = [step for migration, step in STEPS.items() if migration not in made_at]
    carried, found = tables.carried(), {}
    for former in reader.labels:
        label, changes = _followed(former, steps)
        if label in carried:
            found[carried[label]] = Table(carried[label], reader, part_for(former), changes)
        elif label and reader.manifest.parts[part_for(former)].rows:
            raise Invalid(f"This release has no place for the table {label}.")
    for label, (source, row_of) in (each for step in steps for each in step.fills.items()):
        found[carried[label]] = Table(
            carried[label], reader, part_for(source), [row_of], is_filled=True
        )
    return found


def _followed(label: str, steps: list[Step]) -> tuple[str, list[Callable[[Row], Row]]]:
    changes = []
    for step in steps:
        if label in step.rows:
            changes.append(step.rows[label])
        label = step.tables.get(label, label) or ""
    return label, changes


def _default(column: values.Column) -> object:
    if column.has_default() or column.null or (column.blank and column.empty_strings_allowed):
        return values.plain(column.get_default())
    raise Invalid(f"The file has no value for {column}, which has no default.")
