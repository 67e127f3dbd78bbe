"""What the keys of Claude Code, Codex, Cursor, Copilot and Gemini CLI settings do."""

import json
import re
from typing import NamedTuple


class Meaning(NamedTuple):
    """The codes for a value that comes and for one that goes. Empty means that it is harmless."""

    added: str = ""
    removed: str = ""


class Mode(NamedTuple):
    """Values as JSON, strictest first, and the one that holds where none is given."""

    order: list[str]
    default: str


def _mode(*order: object, default: object) -> Mode:
    return Mode([json.dumps(each) for each in order], json.dumps(default))


_OFF = _mode(False, True, default=False)
_ON = _mode(False, True, default=True)
_GUARD = _mode(True, False, default=False)
_BELOW = r"(\..*)?"

#: The first pattern that matches all of a key's dotted name counts.
_KEYS: dict[str, Meaning | Mode] = {
    # These come first, since people choose the names below them.
    rf"hooks{_BELOW}": Meaning("hook", "hook-removed"),
    r"(mcpServers|mcp_servers|mcp-servers|(mcp\.)?servers)\..*"
    r"\.(excludeTools|disabled_tools|includeTools|enabled_tools)": Meaning(
        "mcp-server", "restriction-removed"
    ),
    rf"(mcpServers|mcp_servers|mcp-servers|(mcp\.)?(servers|inputs)){_BELOW}": Meaning(
        "mcp-server"
    ),
    rf"(env|shell_environment_policy|terminal\.integrated\.env){_BELOW}": Meaning(
        "environment", "environment"
    ),
    rf"(model_providers?|otel|telemetry|proxy|http\.proxy|\w+_base_url){_BELOW}": Meaning(
        "endpoint"
    ),
    rf"(enabledPlugins|extraKnownMarketplaces|plugins){_BELOW}": Meaning("plugin"),
    r"(permissions\.)?(deny|ask)|disallowed-?[tT]ools|excludeTools|tools\.exclude|mcp\.excluded"
    r"|disabledMcpjsonServers|deniedMcpServers|autoRun\.block_instructions|ignorePatterns"
    r"|sandbox\.(filesystem\.deny(Read|Write)|network\.deniedDomains)": Meaning(
        removed="restriction-removed"
    ),
    r"(permissions\.)?allow|allowed[-_]?[tT]ools|tools\.allowed|(mcp|terminal)Allowlist"
    r"|enabledMcpjsonServers|mcp\.allowed|autoRun\.allow_instructions"
    r"|sandbox\.(excludedCommands|network\.allow(edDomains|UnixSockets))": Meaning("allowed"),
    rf"chat\.tools\.(terminal|edits|urls)\.autoApprove{_BELOW}": Meaning("allowed", "allowed"),
    r"tools|tools\.core|coreTools": Meaning("more-tools", "tools-unlimited"),
    r"permissions\.additionalDirectories|(context\.)?includeDirectories"
    r"|sandbox_workspace_write\.writable_roots|sandbox\.filesystem\.allow(Read|Write)": Meaning(
        "directory"
    ),
    r"apiKeyHelper|awsAuthRefresh|awsCredentialExport|otelHeadersHelper|notify|install|start"
    r"|terminals|(statusLine|fileSuggestion)\.command|tools\.(discovery|call)Command"
    r"|tool(Discovery|Call)Command|mcp\.serverCommand|setup-worktree(-\w+)?": Meaning("command"),
    r"context\.fileName|contextFileName|project_doc_fallback_filenames|model_instructions_file"
    rf"|claudeMdExcludes|chat\.\w+Locations{_BELOW}": Meaning("rule-files", "rule-files"),
    r"permissions\.defaultMode|permissionMode": _mode(
        "plan", "dontAsk", "default", "acceptEdits", "auto", "bypassPermissions", default="default"
    ),
    r"(profiles\.[^.]+\.)?approval_policy": _mode(
        "untrusted", "on-request", "on-failure", "never", default="on-request"
    ),
    r"(profiles\.[^.]+\.)?sandbox_mode": _mode(
        "read-only", "workspace-write", "danger-full-access", default="read-only"
    ),
    r"general\.defaultApprovalMode": _mode(
        "plan", "default", "auto_edit", "yolo", default="default"
    ),
    r"permissions\.disableBypassPermissionsMode": _mode("disable", None, default=None),
    r"disableAllHooks|enableAllProjectMcpServers|(tools\.)?autoAccept"
    r"|chat\.tools\.(global\.)?autoApprove|sandbox_workspace_write\.network_access"
    r"|sandbox\.(enableWeakerNestedSandbox|network\.allow(LocalBinding|AllUnixSockets))": _OFF,
    r"sandbox\.(allowUnsandboxedCommands|autoAllowBashIfSandboxed)": _ON,
    r"sandbox(\.enabled)?|tools\.sandbox|security\.(disableYoloMode|folderTrust\.enabled)"
    r"|readonly|disable-model-invocation": _GUARD,
    # Words, which the verifiers of text read, and looks.
    r"\$schema|version|name|description|prompt|developer_instructions|argument-hint|colou?r"
    r"|model(\.name|_reasoning_effort|_verbosity)?|theme|language|cleanupPeriodDays"
    r"|includeCoAuthoredBy|alwaysThinkingEnabled|statusLine\.(type|padding)|fileSuggestion\.type"
    r"|(attribution|ui|editor|workbench|\[[\w-]+\]\.editor)\..*": Meaning(),
}
_COMPILED = [(re.compile(pattern, re.DOTALL), known) for pattern, known in _KEYS.items()]


def meaning_of(name: str) -> Meaning | Mode | None:
    return next((known for pattern, known in _COMPILED if pattern.fullmatch(name)), None)
