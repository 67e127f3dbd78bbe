import re
from datetime import UTC, datetime

from audit.models import Event
from memory.workspaces.actions import agents
from tests.activity.support import archive_all
from tests.compliance.support import ANN, act, answer, hers, redact, register, start
from tests.reports.support import Report
from tests.support.audit_guards import unguarded
from tests.support.world import add, edited, entry_with, ok, replace, waivers
from tests.trials.support import NEW_RULE, planned

TABLES = ("changes", "waivers", "emergencies", "policy", "requests")
WARNED_OF = "- Write to carol@acme-mail.com about each refund."


def revoke(world, document, words, reason="It is wrong."):
    body = {"entry": entry_with(document, words), "reason": reason}
    ok(world.reviewer.post(f"/documents/{document['id']}/revoke", body))


def test_a_change_has_its_diff_its_people_and_its_waivers(world, rules):
    proposal = edited(world.agent, rules, "$50", "- Refund up to $80 without asking anyone.")
    changes = [replace(rules, "$50", "- Refund up to $60 without asking anyone."), add(WARNED_OF)]
    body = {"base_version": 1, "changes": changes, "rationale": "Less."}
    ok(world.admin.post(f"/proposals/{proposal['id']}/revisions", body))
    assert world.approve(proposal)["status"] == "applied"
    edited(world.agent, rules, "Greet", "- Never applied.")

    report = Report(world)
    created, changed = report["changes"]
    assert created["change"] == "Created rules (support)"
    assert created["approved by"] == "reviewer-acme, colleague-acme"
    assert "+ - Greet the customer by name." in created["diff"]
    assert (changed["proposed by"], changed["edited by"]) == ("support", "admin-acme")
    assert (changed["version"], changed["rationale"]) == ("2", "Less.")
    assert "- - Refund up to $50 without asking anyone.\n+ - Refund up to $60" in changed["diff"]
    assert "Greet" not in changed["diff"]
    assert "Waived by reviewer-acme: Expected." in changed["waived"]
    assert {row["outcome"] for row in report["waivers"]} == {"applied"}
    assert "Never applied" not in report.everything
    assert not re.search(r"\b(usr|agt|doc|ent|sub)_\w{20}", report.everything)


def test_trials_and_changes_with_no_text_are_listed(world, rules):
    assert world.approve(planned(world))["status"] == "on_trial"
    for verb, body in (("attach", {"agent": world.other_agent.holder.id}), ("retire", {})):
        path = f"/documents/{rules['id']}/{verb}"
        world.approve(ok(world.admin.post(path, body | {"rationale": "So."})))
    _, trial, shared, retired = Report(world)["changes"]
    assert trial["change"].startswith("Tested a change to rules on a share of users")
    assert NEW_RULE in trial["diff"]
    assert "reviewer-acme" in trial["approved by"]
    assert trial["edited by"] == ""
    assert (shared["change"], retired["change"]) == ("Shared rules with sales", "Retired rules")


def test_emergencies_and_policy_are_told_the_same_from_the_archive(world, rules):
    revoke(world, rules, "tracking")
    entry = next(each for each in rules["entries"] if "Greet" in each["text"])
    ok(redact(world.officer, entry["id"], entry["text"], "customer by"))
    agents.suspend(world.reviewer.actor, "support", "It loops.")
    agents.resume(world.admin.actor, "support")
    agents.suspend(world.reviewer.actor, "support", "It loops again.")
    world.set_policy(keep_run_days=90)
    register(world.officer, "access")

    live = Report(world)
    revoked, redacted, first, second = live["emergencies"]
    assert (revoked["by"], revoked["reason"]) == ("reviewer-acme", "It is wrong.")
    assert "tracking link" in revoked["text"]
    assert (redacted["by"], redacted["reason"]) == ("officer-acme", "Not ours to keep.")
    assert "altered the text of rules" in redacted["notes"]
    assert (first["reason"], second["reason"]) == ("", "It loops again.")
    assert "admin-acme resumed it" in first["notes"]
    assert "Words were redacted on" in live["changes"][0]["notes"]
    assert "customer by" not in live.everything
    (rule,) = live["policy"]
    assert (rule["by"], rule["before"], rule["after"]) == ("the operator", "0", "90")

    archive_all(world)
    archived = Report(world)
    assert [archived[table] for table in TABLES] == [live[table] for table in TABLES]


def test_nobody_is_identified_and_an_erased_change_is_still_listed(world, monkeypatch):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ANN}))
    text = "Ann Lee drinks oolong.\n\nWrite to ann@example.org."
    block = world.document("ann-notes", "core", subject="cust-ann", text=text, rationale="Oolong.")
    revoke(world, block, "Write to", "Ann Lee moved.")
    record = hers(world.agent, "She has gout.")
    ok(redact(world.officer, record["id"], "She has gout.", "gout", "Ann Lee asked."))
    refused = register(world.officer, "access")
    ok(act(world.officer, refused, "refuse", reason="Ann Lee gave no proof."))

    kept = Report(world)
    assert not re.search(r"(?i)\bann\b|oolong|sub_\w{20}", kept.everything)
    (before,) = kept["changes"]
    assert before["change"] == "Created a person's core block"

    request = answer(world.officer, "erasure")
    archive_all(world)
    erased = Report(world)
    (after,) = erased["changes"]
    assert "were erased on" in after["notes"]
    assert (after["proposed by"], after["approved by"]) == ("support", before["approved by"])
    assert [row["kind"] for row in erased["emergencies"]] == ["revocation", "redaction", "erasure"]
    assert len(erased["waivers"]) == len(kept["waivers"])
    assert [(r["reference"], r["status"], r["handled by"]) for r in erased["requests"]] == [
        (refused["reference"], "refused", "officer-acme"),
        (request["reference"], "completed", "officer-acme"),
    ]


def test_restricted_text_is_left_out(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ANN}))
    world.document(text="- Be kind.\n- Give Ann Lee a discount.\n")
    answer(world.officer, "restriction")
    report = Report(world)
    assert "a discount" not in report.everything
    assert "restricted" in report["changes"][0]["notes"]
    assert "Be kind." in report["changes"][0]["diff"]


def test_a_waiver_outlives_its_proposal(world, rules):
    proposal = world.agent.propose("rules", changes=[add(WARNED_OF)])
    world.set_policy(approvals_medium=2)
    ok(world.reviewer.decide(proposal, waive=waivers(proposal)))
    assert Report(world)["waivers"][-1]["outcome"] == "pending"
    world.workspace.proposals.filter(id=proposal["id"]).delete()
    waiver = Report(world)["waivers"][-1]
    assert waiver["waived by"] == "reviewer-acme"
    assert "aged out" in waiver["reason"]


def test_users_text_stays_text(world):
    markup = "<img src=x onerror=alert(1)>"
    document = world.document(text=f"- Be kind.\n- Say {markup}.\n", rationale=f"=1+1 {markup}")
    revoke(world, document, "Say", f"@SUM(1) {markup}")
    report = Report(world)
    assert "<img" not in report.html
    assert "<img" not in world.admin.browser.get(world.url("activity-report")).text
    assert report.html.count("&lt;img") >= 4
    assert report["changes"][0]["rationale"].startswith("'=1+1")
    assert report["emergencies"][0]["reason"].startswith("'@SUM")


def test_days_are_inclusive(world):
    world.document("rules", text=WARNED_OF)
    register(world.officer, "access")
    with unguarded():
        late = datetime(2020, 3, 1, 23, 59, 59, tzinfo=UTC)
        Event.objects.filter(name="proposal.applied").update(at=late)
    that_day = Report(world, since="2020-03-01", until="2020-03-01")
    # The waiver is of another day, but on that day's change.
    assert [len(that_day[table]) for table in TABLES] == [1, 1, 0, 0, 0]
    assert Report(world, until="2020-02-29")["changes"] == []
    later = Report(world, since="2020-03-02", until="9999-12-31")
    assert (len(later["changes"]), len(later["requests"])) == (0, 1)


def test_a_redacted_copy_is_named_for_what_it_is(world):
    record = hers(world.agent, "Card 4402 9917.")
    start(world.agent, query="Is 4402 9917 mine?")
    ok(redact(world.officer, record["id"], "Card 4402 9917.", "4402 9917", with_copies=True))
    report = Report(world)
    assert [row["what"] for row in report["emergencies"]] == [
        "Redacted words in a record",
        "Redacted words in a run",
    ]
    assert "aged out" not in report.everything
