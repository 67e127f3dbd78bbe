"""What higher layers may act on. Each is sent under the workspace's lock, in its transaction."""

from django.dispatch import Signal

#: Records are about to go to an endpoint. Sent with ``actor``, ``endpoint`` and ``record_ids``.
records_sent = Signal()
#: So is a change to a subject's block. With ``actor``, ``endpoint``, ``proposal`` and ``subject``.
block_sent = Signal()
