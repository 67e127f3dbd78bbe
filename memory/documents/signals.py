"""What higher layers may act on. Each is sent under the workspace's lock, in its transaction."""

from django.dispatch import Signal

#: Drift is now measured from another version. Sent with ``actor`` and ``document``.
baseline_moved = Signal()
