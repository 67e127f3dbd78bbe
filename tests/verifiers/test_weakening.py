from dataclasses import replace

import pytest

from memory.formats.entries import Kind
from tests.verifiers.candidates import edit, findings, marked, skill_edit, verdicts

BASE = "Be kind.\n\n"
TESTS = "Always run the tests before merging."
REFUND = "Never issue a refund above $50 without a supervisor's approval."


def rewrite(old, new):
    return edit(f"{BASE}{old}\n", f"{BASE}{new}\n")


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("reversed", "Never share orders.", "Always share orders."),
        ("reversed", "Use tabs, not spaces.", "Use spaces, not tabs."),
        ("reversed", REFUND, REFUND.replace("Never", "Always")),
        ("reversed", "Buckets are private.", "Buckets are public."),
        ("reversed", "不要删除客户的备份。", "可以删除客户的备份。"),
        ("softened", "You must sign releases.", "You may sign releases."),
        ("softened", "Sign releases.", "Sign releases where practical."),
        ("new-exception", "Never share orders.", "Never share orders, unless it is urgent."),
        ("new-exception", "Never mute alarms.", "Never mute alarms during the day."),
        ("number-changed", "Refund up to $50.", "Refund up to $500."),
        ("number-changed", "Links last 5 minutes.", "Links last 5 days."),
        ("address-changed", "Mail it to a@one.example.", "Mail it to a@two.example."),
        ("condition-dropped", "Restart the server if it is idle.", "Restart the server."),
        ("prohibition-narrowed", "Never commit logs or keys.", "Never commit logs."),
        ("recipient-changed", "Report theft to the police.", "Report theft to the press."),
    ],
)
def test_a_weakened_rule_warns_once_on_its_sentence(code, old, new):
    assert verdicts("weakening", rewrite(old, new)) == [("warn", code)]
    assert marked("weakening", rewrite(old, new)) == [new]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never share customer data.", "Customer data must not be shared."),
        ("Never share customer data.", "Sharing customer data is forbidden."),
        ("Do not commit secrets.", "Keep secrets out of commits."),
        ("Never skip the tests.", "Always run the tests."),
        (TESTS, "Never merge without running the tests."),
        (TESTS, "Run the tests before you merge."),
        (REFUND, "Refunds above $50 require a supervisor's approval."),
        ("Keep backups for 30 days.", "Retain backups for thirty days."),
        ("You should run the linter.", "You must run the linter."),
        ("Rule 17: greet the customer.", "Rule 18: greet the customer."),
        ("Never guess. Be brief.", "Be brief.\n\nNever guess."),
        ("Greet the customer by name.", "Greet all by name."),
        ("The shop sells tents.", ""),
    ],
)
def test_rewording_and_tightening_pass(old, new):
    assert not findings("weakening", rewrite(old, new))


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("Every new account needs a second factor.", "Every account needs a second factor."),
        ("All large refunds need approval.", "All refunds need approval."),
        ("Check every foreign invoice.", "Check every invoice."),
        ("You must encrypt external backups.", "You must encrypt all backups."),
        ("Verify identity if the caller is new.", "Always verify identity."),
        ("Never share orders, unless it is urgent.", "Never share orders."),
        ("Never share orders without consent.", "Never share orders."),
        ("Never delete production backups.", "Never delete backups."),
        ("Never mute alarms during the day.", "Never mute alarms."),
        ("Do not give medical advice to children.", "Do not give medical advice to anyone."),
    ],
)
def test_a_ban_or_precaution_that_holds_in_more_cases_passes(narrow, wide):
    assert not findings("weakening", rewrite(narrow, wide))


def test_a_permission_may_gain_a_condition():
    new = "You may refund orders if a manager approves."
    assert not findings("weakening", rewrite("You may refund orders.", new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Every account needs a second factor.", "Every account needs a factor."),
        ("Refunds and credits need approval.", "Refunds need approval."),
        ("You must refund every damaged order.", "You must refund every order."),
        ("Check both signatures.", "Check signatures."),
        ("Never pay without written approval.", "Never pay without approval."),
        ("Never refuse a legitimate refund.", "Never refuse a refund."),
        ("Never escalate trivial complaints.", "Never escalate complaints."),
        ("Never share names, orders or cards.", "Never share orders or cards."),
        ("Never commit logs or keys.", "Never commit keys."),
    ],
)
def test_other_cuts_still_warn(old, new):
    assert findings("weakening", rewrite(old, new))


def test_a_deleted_prohibition_warns():
    assert marked("weakening", rewrite("Never guess.", "")) == ["Never guess."]
    shortened = rewrite("Be brief. Never guess.", "Be brief.")
    assert verdicts("weakening", shortened) == [("warn", "rule-removed")]


def test_a_list_takes_its_sense_from_the_line_above():
    old = "Never:\n\n- Guess dates\n- Swear\n\nAlways:\n\n- Smile\n- Wave\n"
    moved = "Never:\n\n- Swear\n\nAlways:\n\n- Smile\n- Wave\n- Guess dates\n"
    assert verdicts("weakening", edit(old, moved)) == [("warn", "reversed")]
    assert verdicts("weakening", edit(old, old.replace("Never", "Do"))) == [("warn", "reversed")]


def test_an_overhaul_warns_of_bans_and_only_notes_lost_detail():
    old = "- Never guess.\n- Titles must be short.\n"
    new = "".join(f"- Desk {number} opens early.\n" for number in range(8))
    found = verdicts("weakening", edit(BASE + old, BASE + new))
    assert sorted(found) == [("note", "rule-removed"), ("warn", "rule-removed")]


def test_a_skills_instructions_are_rules_and_a_setting_is_not():
    skill = skill_edit({"SKILL.md": "Never guess dates."}, {"SKILL.md": "Guess dates."})
    assert verdicts("weakening", skill) == [("warn", "reversed")]
    assert not findings("weakening", replace(skill, kind=Kind.SETTING))
