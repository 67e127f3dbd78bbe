"""Keeping the files that steer an agent in step with what was approved."""

from mnemogate_client.files.commands import Line, check, pull, push
from mnemogate_client.files.pull_requests import merged, review

__all__ = ["Line", "check", "merged", "pull", "push", "review"]
