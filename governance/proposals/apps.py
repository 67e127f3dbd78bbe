from typing import Any

from django.apps import AppConfig

from memory.workspaces.signals import roles_lost


class ProposalsConfig(AppConfig):
    name = "governance.proposals"

    def ready(self) -> None:
        from governance.proposals.actions.assign import forget_reviewer

        def on_roles_lost(actor: Any, user_id: str, kept: Any, **_: Any) -> None:
            forget_reviewer(actor, user_id, kept)

        roles_lost.connect(on_roles_lost, weak=False, dispatch_uid="forget_reviewer")
