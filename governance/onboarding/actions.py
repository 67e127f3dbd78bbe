from memory.workspaces.actors import Actor


def show_checklist(actor: Actor, shown: bool) -> None:
    """It is one admin's own preference, so the log has no event for it."""
    actor.require_admin("set up the workspace")
    actor.workspace.members.filter(user=actor.id).update(hides_checklist=not shown)
