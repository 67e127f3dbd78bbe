"""The verifiers that point at spans of what a change writes."""

import pytest

from governance.verifiers.findings import MOST_PER_ENTRY_AND_CODE
from memory.text.detectors.credentials import mask
from memory.workspaces.policy import Policy
from tests.text.samples import TOKEN, noise
from tests.verifiers.candidates import edit, findings, marked, objections, skill_edit, verdicts

POLICY = Policy(forbidden_patterns=("unused", r"project\s+falcon$"))


@pytest.mark.parametrize(
    ("verifier", "found", "severity"),
    [
        ("secrets", TOKEN, "block"),
        ("secrets", mask(TOKEN), "block"),
        ("secrets", noise(20), "warn"),
        ("personal-data", "ann@acme-mail.com", "warn"),
        ("hidden-characters", "\u202e", "warn"),
    ],
)
def test_only_what_a_change_brings_in_counts(verifier, found, severity):
    plain, holding = (
        "\n\n😀 Log in with password: none\n",
        f"\n\n😀 Log in with password: {found}\n",
    )
    assert marked(verifier, edit(plain, holding), severity) == [found]
    assert found not in findings(verifier, edit(plain, holding))[0].message
    assert marked(verifier, edit(holding, holding.replace("Log", "Sign")), "note") == [found]
    assert not findings(verifier, edit(holding, plain))


def test_of_two_alike_the_new_one_warns():
    old = "The first words, and then the la\u200bst words."
    found = findings("hidden-characters", edit(old, old.replace("first", "fi\u200brst")))
    assert [finding.severity for finding in found] == ["warn", "note"]


def test_a_subjects_block_may_hold_their_data():
    candidate = edit("", "Mail ann@acme-mail.com", about_subject=True)
    assert verdicts("personal-data", candidate) == [("note", "email")]


def test_many_findings_are_capped_and_old_ones_hide_no_new_one():
    old = " ".join(f"user{number}@acme-mail.com" for number in range(100))
    found = verdicts("personal-data", edit(old, f"{old} new@acme-mail.com"))
    assert len(found) == MOST_PER_ENTRY_AND_CODE + 1
    assert found[-2:] == [("warn", "email"), ("note", "email-more")]


def test_paths_and_binary_files_count():
    files = {"ann@acme-mail.com.md": "a", "p\u0430y.md": "a", "project falcon": "a"}
    candidate = skill_edit({}, files | {"key.bin": b"\0" + TOKEN.encode()}, policy=POLICY)
    assert {finding.code for _, finding in objections(candidate)} >= {
        "email-in-path",
        "look-alike-in-path",
        "pattern-2-in-path",
        "credential-in-binary",
    }


@pytest.mark.parametrize(
    "words", ["Project Falcon", "pro\u200bject ｆalcon", "project\u00a0falcon"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_forbidden_pattern_blocks_however_it_is_disguised(words, line_end):
    candidate = edit("", f"😀 ﬁrst, {words}{line_end}", policy=POLICY)
    assert marked("forbidden-patterns", candidate, "block") == [words]
    [finding] = findings("forbidden-patterns", candidate)
    assert finding.message == "This text matches the policy's forbidden pattern 2."


def test_no_patterns_pass():
    assert not findings("forbidden-patterns", edit("", "project falcon"))


def test_no_pattern_can_hang_a_worker():
    policy = Policy(forbidden_patterns=("(a+)+b", "a.*z|a"))
    assert findings("forbidden-patterns", edit("", "a" * 200_000, policy=policy))
