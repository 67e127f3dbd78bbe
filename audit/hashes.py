"""One log's tree in the database: its hashes in the order of ``merkle.stored_count``."""

from collections.abc import Iterator, Sequence

from audit.errors import Invalid
from audit.merkle import HASH_BYTES
from audit.models import HashBlock

#: Small enough for PostgreSQL to keep a block within its row.
PER_BLOCK = 56
_BLOCK_BYTES = PER_BLOCK * HASH_BYTES
_BLOCKS_PER_QUERY = 200
_MISSING = "Some of the tree's hashes are missing."


class StoredHashes:
    def __init__(self, workspace_id: str) -> None:
        self._workspace_id = workspace_id
        self._blocks = HashBlock.objects.filter(workspace=workspace_id)

    def fetch(self, positions: Sequence[int]) -> list[bytes]:
        """One query, whatever the size of the log."""
        wanted = self._blocks.filter(number__in={each // PER_BLOCK for each in positions})
        blocks = dict(wanted.values_list("number", "hashes"))
        return [
            _hash_at(blocks.get(each // PER_BLOCK, b""), each % PER_BLOCK) for each in positions
        ]

    def __iter__(self) -> Iterator[bytes]:
        """All of them in order. Asking for one past the end is a fault."""
        start = 0
        while True:
            wanted = self._blocks.filter(number__range=(start, start + _BLOCKS_PER_QUERY - 1))
            blocks = dict(wanted.values_list("number", "hashes"))
            for number in range(start, start + _BLOCKS_PER_QUERY):
                block = blocks.get(number, b"")
                yield from (_hash_at(block, offset) for offset in range(PER_BLOCK))
            start += _BLOCKS_PER_QUERY

    def extend(self, position: int, hashes: Sequence[bytes]) -> None:
        first, used = divmod(position, PER_BLOCK)
        data = b"".join([*self.fetch(range(position - used, position)), *hashes])
        HashBlock.objects.bulk_create(
            [
                HashBlock(
                    workspace=self._workspace_id,
                    number=first + start // _BLOCK_BYTES,
                    hashes=data[start : start + _BLOCK_BYTES],
                )
                for start in range(0, len(data), _BLOCK_BYTES)
            ],
            update_conflicts=True,
            unique_fields=["workspace", "number"],
            update_fields=["hashes"],
        )


def _hash_at(block: bytes | memoryview, offset: int) -> bytes:
    found = block[offset * HASH_BYTES : (offset + 1) * HASH_BYTES]
    if isinstance(found, str) or len(found) != HASH_BYTES:
        raise Invalid(_MISSING)
    return bytes(found)
