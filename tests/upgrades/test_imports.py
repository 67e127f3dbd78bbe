"""What other programs import, and the names by which operators and stored rows know our parts."""

import json
import logging
import pkgutil
import re
import subprocess
import sys

import pytest

from governance.verifiers.registry import ENTRY_POINT_GROUP, all_verifiers
from memory.jobs.registry import JOB_TYPES, ROUTINES
from tests.support.installation import CHECKOUT
from tests.support.world import add, findings
from tests.upgrades import folders, surface

PLUG_IN = """
from governance.verifiers.answers import Opinion
from governance.verifiers.base import Finding, Report, Severity, Verifier
from memory.formats.entries import Kind
from memory.text.embeddings import Embedder
from memory.workspaces.policy import Policy


class NoShouting(Verifier):
    name = "no-shouting"
    title = "No shouting"
    whole_document = True

    def verify(self, candidate):
        assert candidate.kind is Kind.RULEBOOK and isinstance(candidate.policy, Policy)
        assert len(candidate.merged.entries) == len(candidate.live) + 1
        assert isinstance(candidate.opinion, Opinion | None)
        return Report(
            [
                Finding(Severity.WARN, "capitals", "This rule is all capitals.", new.id)
                for _old, new in candidate.written()
                if new.body.isupper()
            ]
        )
"""
JOBS = """accounts.mail_reset compliance.clean_up compliance.execute compliance.purge
compliance.search importers.write integrity.verify notifications.mail notifications.post
proposals.batch proposals.check proposals.drill records.embed reflection.reflect
reflection.revise"""
ROUTINE_NAMES = """accounts.tidy compliance.purge_on_schedule compliance.retain drift.export
drift.watch experiments.watch integrity.schedule integrity.seal jobs.sweep notifications.digest
notifications.retry notifications.tidy proposals.expire records.index reflection.blocked
reflection.schedule runs.end_idle workspaces.tidy"""
LOGGERS = """governance.compliance.integrity.tasks governance.drift.tasks
governance.learning.experiments.tasks governance.notifications.digests
governance.proposals.verification memory.accounts.mail memory.embedder memory.jobs.queue
memory.jobs.runner memory.records.search memory.text.embeddings.fallback memory.web.rates
mnemogate.requests"""


@pytest.mark.parametrize("release", folders.RELEASES)
def test_every_name_that_was_offered_takes_the_same_calls(release):
    then = json.loads((folders.KEPT / f"{release}.imports.json").read_text())
    assert "mnemogate_client:Client.propose" in then
    assert {name: why for name in then if (why := surface.breaks(name, then[name]))} == {}


@pytest.mark.parametrize(
    ("name", "then", "why"),
    [
        ("audit.notes:gone", [], "is gone"),
        ("audit.gone:open_note", [], "is gone"),
        ("audit.notes:open_note", [["key", "POSITIONAL_OR_KEYWORD", False]], "takes other"),
        ("audit.notes:open_note", [["strict", "KEYWORD_ONLY", True]], "no longer takes strict"),
        ("audit.notes:open_note", [], "newly requires"),
    ],
)
def test_a_planted_break_is_reported(name, then, why):
    assert surface.breaks(name, then).startswith(why)


def test_every_import_in_the_manual_works():
    pages = [CHECKOUT / "README.md", *(CHECKOUT / "docs").rglob("*.md")]
    text = "\n".join(page.read_text() for page in pages)
    ours = r"(?:audit|governance|memory|mnemogate_client)"
    statements = re.findall(rf"^from ({ours}\b[\w.]*) import (.+)", text, re.M)
    names = {f"{module}:{name}" for module, listed in statements for name in listed.split(", ")}
    names |= set(re.findall(rf"`({ours}(?:\.\w+){{2,}})[`(]", text))
    assert {"audit.notes:open_note", "governance.verifiers.caches.forget"} <= names
    for name in names:
        pkgutil.resolve_name(name)


def test_the_offline_verifier_runs_as_a_module():
    said = subprocess.check_output([sys.executable, "-m", "audit", "--help"], cwd=CHECKOUT)
    assert b"--key" in said


def test_a_plug_in_written_against_the_release_checks_a_proposal(world, rules, tmp_path, request):
    (tmp_path / "no_shouting.py").write_text(PLUG_IN)
    (info := tmp_path / "no_shouting-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: no-shouting\nVersion: 1\n")
    assert ENTRY_POINT_GROUP == "mnemogate.verifiers"
    (info / "entry_points.txt").write_text(f"[{ENTRY_POINT_GROUP}]\na = no_shouting:NoShouting\n")
    request.addfinalizer(all_verifiers.cache_clear)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        all_verifiers.cache_clear()
        proposal = world.agent.propose("rules", changes=[add("- ALWAYS SMILE.")])
    assert [each["code"] for each in findings(proposal, "warn", "no-shouting")] == ["capitals"]


def test_stored_jobs_and_scheduled_routines_keep_their_names():
    assert set(JOBS.split()) <= JOB_TYPES.keys()
    assert set(ROUTINE_NAMES.split()) <= ROUTINES.keys()


def test_loggers_keep_their_names(client, db):
    client.get("/healthz")
    assert set(LOGGERS.split()) <= logging.root.manager.loggerDict.keys()
