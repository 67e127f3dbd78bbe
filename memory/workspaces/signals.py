"""What higher layers may act on. Each is sent under the workspace's lock, in its transaction."""

from django.dispatch import Signal

#: A person lost roles, or all of them. Sent with ``actor``, ``user_id``, ``lost`` and ``kept``.
roles_lost = Signal()

#: The policy has a new version. Sent with ``actor`` and ``changed``, the names of those rules.
policy_changed = Signal()

#: An account is about to be stripped of its name and address. Sent with ``user``.
account_closing = Signal()

#: A workspace was deleted, or an account anonymised. Sent with ``workspace_id``.
data_deleted = Signal()
