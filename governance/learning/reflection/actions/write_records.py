"""Turning the model's notes into records."""

from collections import defaultdict
from collections.abc import Sequence

from governance.learning.reflection.model_output import Note
from governance.learning.reflection.note_support import is_supported
from memory.errors import Invalid
from memory.records.actions.write import write
from memory.records.drafts import RecordDraft
from memory.records.models import Record, RecordKind, Source, Trust
from memory.workspaces.actors import Actor
from memory.workspaces.models import Agent

EPISODES_AT_ONCE = 8


def batches(episodes: Sequence[Record]) -> list[list[str]]:
    """Each is of one subject and one trust, so words can move neither to others nor upward."""
    alike = defaultdict(list)
    for episode in episodes:
        alike[episode.scope_id, episode.trust].append(episode.id)
    return [
        ids[start : start + EPISODES_AT_ONCE]
        for ids in alike.values()
        for start in range(0, len(ids), EPISODES_AT_ONCE)
    ]


def store(system: Actor, agent: Agent, note: Note, episodes: Sequence[Record]) -> None:
    episode = next((each for each in episodes if each.id == note.episode), None)
    if episode is None or not is_supported(note, episode.text):
        raise Invalid("The episode that the note cites does not say that.")
    if note.key and _has_better(episode, note.key):
        raise Invalid("A later or more trusted fact has that key.")
    draft = RecordDraft(
        kind=RecordKind(note.kind),
        key=note.key,
        text=note.text,
        source=Source.AGENT,
        derived_from=[episode.id],
        occurred_at=episode.occurred_at,
        expires_at=episode.expires_at,
    )
    write(system, agent, [draft])


def _has_better(episode: Record, key: str) -> bool:
    live = Record.objects.filter(scope=episode.scope_id, key=key).servable().first()
    return live is not None and (
        live.occurred_at > episode.occurred_at or live.trust > min(episode.trust, Trust.REPORTED)
    )
