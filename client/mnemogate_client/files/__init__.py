"""Keeping a checkout's AGENTS.md, CLAUDE.md and skill folders in step with what was approved."""

from mnemogate_client.files.commands import Line, check, pull, push

__all__ = ["Line", "check", "pull", "push"]
