"""Workspaces and who acts in them: people, agents, their keys, subjects and policy."""
