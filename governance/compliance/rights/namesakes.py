"""Telling the officer which mentions may be of someone else."""

from functools import cached_property

from governance.compliance.models import Item
from governance.compliance.rights import item_groups
from governance.compliance.rights.identifiers import Identifiers, Known
from memory.text.mentions.distinctiveness import Grade
from memory.text.mentions.fold import folded, tokens_in
from memory.text.mentions.spellings import is_name


class Namesakes:
    def __init__(self, identifiers: Identifiers) -> None:
        self.identifiers = identifiers

    def may_be_one(self, item: Item) -> bool:
        """An address or a number is one person's. A name in someone else's data may not be."""

        def is_doubtful(known: Known) -> bool:
            is_a_name = is_name(folded(known.text))
            is_short = known.grade is Grade.ORDINARY or (
                len(tokens_in(known.text)) == 1 and is_a_name
            )
            return is_short or (is_a_name and bool(item.owner)) or known.id in self._shared

        matched = (self.identifiers.known[key] for key in item.identifiers)
        return item.group != item_groups.REPLIES and all(map(is_doubtful, matched))

    @cached_property
    def _shared(self) -> set[str]:
        """The identifiers that are all or part of someone else's."""
        mentions, likely = self.identifiers.mentions, self.identifiers.longer_names.likely
        return {span.label for text in likely for span in mentions.find(text)}
