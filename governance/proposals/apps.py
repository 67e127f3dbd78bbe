from typing import Any

from django.apps import AppConfig

from memory.documents.signals import baseline_moved
from memory.workspaces.signals import policy_changed, roles_lost


class ProposalsConfig(AppConfig):
    name = "governance.proposals"

    def ready(self) -> None:
        from governance.proposals.actions.assign import forget_reviewer
        from governance.proposals.gate import reassess

        def on_roles_lost(actor: Any, user_id: str, kept: Any, **_: Any) -> None:
            forget_reviewer(actor, user_id, kept)

        def on_policy_changed(actor: Any, changed: Any, **_: Any) -> None:
            reassess.after_policy(actor, changed)

        def on_baseline_moved(actor: Any, document: Any, **_: Any) -> None:
            reassess.after_baseline(actor, document)

        roles_lost.connect(on_roles_lost, weak=False, dispatch_uid="forget_reviewer")
        policy_changed.connect(on_policy_changed, weak=False, dispatch_uid="reassess")
        baseline_moved.connect(on_baseline_moved, weak=False, dispatch_uid="reassess")
