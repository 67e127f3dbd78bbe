"""The shipped workflow files and hook settings, run against a client that only exits."""

import json
import os
import subprocess

import pytest
import yaml

from tests.support.installation import CHECKOUT
from tests.support.live import missing

CI, HOOKS = CHECKOUT / "examples/ci", CHECKOUT / "examples/hooks"
ACTIONS = sorted([*CI.glob("github/*.yml"), *CI.glob("gitea/*.yml")])


@pytest.fixture
def run(tmp_path):
    """The client notes its command, talks on both streams, and exits as the test says."""
    programs = {
        "git": "",
        "mnemogate-client": 'echo "$1" >>calls; echo out; echo err >&2; eval "exit \\$$1"',
    }
    for name, script in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o700)

    def run(script, *options, **codes):
        (tmp_path / "calls").write_text("")
        environment = {"PATH": f"{tmp_path}:{os.defpath}", "CLAUDE_PROJECT_DIR": str(tmp_path)}
        environment |= {command: str(code) for command, code in codes.items()}
        done = subprocess.run(
            ["sh", *options, "-c", script], cwd=tmp_path, env=environment, capture_output=True
        )
        return done.returncode, done.stdout, (tmp_path / "calls").read_text().split()

    return run


def steps(path):
    [job] = yaml.safe_load(path.read_text())["jobs"].values()
    return job["steps"]


@pytest.mark.services
def test_actionlint_passes_the_workflows():
    program = os.environ.get("TEST_ACTIONLINT") or missing("actionlint (see .ci/services)")
    done = subprocess.run([program, *ACTIONS], capture_output=True, text=True)
    assert (len(ACTIONS), done.returncode, done.stdout) == (4, 0, "")


def test_no_workflow_checks_out_the_branch_or_puts_a_value_in_a_script():
    for step in (step for path in ACTIONS for step in steps(path)):
        assert "${{" not in step.get("run", "")
        assert "ref" not in step.get("with", {})


@pytest.mark.parametrize("forge", ["github", "gitea", "gitlab"])
def test_the_review_job_is_red_only_if_the_review_could_not_run(run, forge):
    path = CI / forge / "mnemogate.yml"
    if forge == "gitlab":
        script = "\n".join(yaml.safe_load(path.read_text())["mnemogate-review"]["script"])
    else:
        script = next(step["run"] for step in steps(path) if step.get("name") == "Review")
    assert [run(script, "-e", review=code)[0] for code in (0, 1, 2)] == [0, 0, 1]


@pytest.mark.parametrize("tool", ["claude-code", "codex", "copilot", "cursor", "gemini-cli"])
def test_a_hook_reports_failure_but_never_exits_2_or_talks_to_the_model(run, tool):
    events = json.loads((HOOKS / f"{tool}.json").read_text())["hooks"].values()
    hooks = [group.get("hooks", [group])[0] for [group] in events]
    start, end = (hook.get("command") or hook["bash"] for hook in hooks)
    for push, pull, code in [(0, 0, 0), (2, 0, 1), (0, 2, 1)]:
        assert run(start, push=push, pull=pull) == (code, b"", ["push", "pull"])
    assert [run(end, push=code) for code in (0, 2)] == [(0, b"", ["push"]), (1, b"", ["push"])]
