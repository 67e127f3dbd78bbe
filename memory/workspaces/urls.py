from django.urls import path

from memory.workspaces.api import agents as agents_api
from memory.workspaces.api import keys as keys_api
from memory.workspaces.api.subjects import SubjectsView
from memory.workspaces.pages import agents, keys, members, workspaces

api = [
    path("subjects", SubjectsView.as_view()),
    path("agents", agents_api.AgentsView.as_view()),
    path("agents/<str:agent>", agents_api.AgentView.as_view()),
    path("agents/<str:agent>/suspend", agents_api.SuspendView.as_view()),
    path("agents/<str:agent>/resume", agents_api.ResumeView.as_view()),
    path("agents/<str:agent>/keys", keys_api.AgentKeysView.as_view()),
    path("keys", keys_api.KeysView.as_view()),
    path("keys/<str:id>/revoke", keys_api.RevokeView.as_view()),
]

_AGENT = "agents/<str:agent_id>"
_MEMBER = "members/<str:user_id>"

pages = [
    path(f"{_AGENT}/settings", agents.settings, name="agent-settings"),
    path(f"{_AGENT}/rename", agents.rename, name="agent-rename"),
    path(f"{_AGENT}/change", agents.change, name="agent-change"),
    path(f"{_AGENT}/kinds", agents.allow_kinds, name="agent-kinds"),
    path(f"{_AGENT}/suspend", agents.suspend, name="agent-suspend"),
    path(f"{_AGENT}/resume", agents.resume, name="agent-resume"),
    path(f"{_AGENT}/keys", keys.issue_key, name="agent-key"),
    path("tokens", keys.issue_token, name="token"),
    path("keys/<str:key_id>/revoke", keys.revoke, name="key-revoke"),
    path("members", members.index, name="members"),
    path(_MEMBER, members.member, name="member"),
    path(f"{_MEMBER}/roles", members.set_roles, name="member-roles"),
    path(f"{_MEMBER}/remove", members.remove, name="member-remove"),
    path("compliance", members.compliance_role, name="compliance-role"),
    path("settings", workspaces.settings, name="workspace-settings"),
    path("settings/rename", workspaces.rename, name="workspace-rename"),
    path("settings/delete", workspaces.delete, name="workspace-delete"),
]

account_pages = [
    path("", workspaces.home, name="home"),
    path("workspaces", workspaces.index, name="workspaces"),
]
