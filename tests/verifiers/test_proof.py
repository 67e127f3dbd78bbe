from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from governance.verifiers import proof
from governance.verifiers.proof import Proof
from governance.verifiers.proof.solver import Solver
from memory.errors import Invalid
from memory.formats.constraint_types import Types
from memory.formats.constraints import carried_by, parse
from memory.workspaces.policy import Policy
from tests.support.world import add, findings
from tests.support.world import replace as replacing
from tests.verifiers.candidates import edit, entries_of

BASIC = '- Basic customers get up to $50 back. `constraint: tier == "basic" -> refund <= 50`\n'
OTHERS = '- Others get up to $200. <!-- constraint: tier != "basic" -> refund <= 200 -->\n'


def candidate(old, new, *invariants):
    return edit(old, new, policy=Policy(invariants=invariants))


def found(*arguments):
    return {each.code: each for each in Proof().verify(candidate(*arguments)).findings}


def test_it_proves_what_follows():
    (finding,) = found(BASIC, BASIC + OTHERS, "refund <= 200", "age >= 18").values()
    assert finding.severity == "note"
    assert (
        finding.message
        == "The constraints are consistent, and imply 1 of the policy's 2 invariants."
    )


def test_a_broken_invariant_blocks_with_a_counter_example_on_its_span():
    raised = BASIC.replace("50", "500")
    finding = found(BASIC, raised, 'tier == "basic" -> refund <= 100')["invariant-1"]
    assert finding.severity == "block"
    assert raised[finding.start : finding.end] == 'tier == "basic" -> refund <= 500'
    refund, tier = finding.message.removesuffix(".").split(": ")[1].split(", ")
    assert 100 < float(refund.removeprefix("refund = ")) <= 500
    assert tier == 'tier = "basic"'


def test_deleting_the_constraint_that_upheld_an_invariant_blocks():
    assert found(BASIC + OTHERS, BASIC, "refund <= 200")["invariant-1"].severity == "block"
    assert (
        found(BASIC, "- Be kind.\n", 'tier == "basic" -> refund <= 50')["invariant-1"].severity
        == "block"
    )


def test_a_gap_that_was_there_before_blocks_no_unrelated_change():
    assert found(BASIC, BASIC + "- Be kind.\n", "refund <= 200")["invariant-1"].severity == "note"


def test_widening_a_gap_that_was_there_before_blocks():
    capped = "- Stay under the cap. `constraint: refund <= cap`\n"
    old, new = (f"{capped}- The cap. `constraint: cap == {cap}`\n" for cap in (300, 900))
    assert found(old, new, "refund <= 200")["invariant-1"].severity == "block"
    assert "proved" not in found(old, new, "refund <= 200")
    assert found(new, old, "refund <= 200")["invariant-1"].severity == "block"
    assert found(BASIC, "- Be kind.\n", "refund <= 200")["invariant-1"].severity == "block"


def test_nothing_can_be_added_under_cover_of_a_contradiction():
    clash = "- Low. `constraint: a < 1`\n- High. `constraint: a > 2`\n"
    assert found(clash, clash + BASIC)["already-inconsistent"].severity == "block"
    assert found(clash, clash + "- Be kind.\n")["already-inconsistent"].severity == "warn"


def test_an_invariant_whose_case_is_ruled_out_warns():
    nobody = '- Nobody is basic. `constraint: tier != "basic"`\n'
    finding = found(BASIC, BASIC + nobody, 'tier == "basic" -> refund <= 50')["invariant-1"]
    assert finding.severity == "warn"


def test_a_huge_number_is_shown():
    huge = f"- Lots. `constraint: refund == {'9' * 400}.5`\n"
    assert "e+400" in found("", huge, "refund < 1")["invariant-1"].message


def test_a_contradiction_with_another_served_document_names_its_entry():
    (served,) = entries_of("Pay little. `constraint: refund < 10`")
    change = replace(candidate("", "Pay well. `constraint: refund > 20`"), served=[served])
    (finding,) = Proof().verify(change).findings
    assert (finding.severity, finding.code, finding.related) == ("block", "inconsistent", served.id)


def test_ruling_out_a_case_does_not_pass_for_a_proof():
    generous = '- Be generous. `constraint: tier == "basic" -> refund >= 100`\n'
    assert found(BASIC, BASIC + generous)["impossible-case"].severity == "warn"


def test_changed_words_beside_an_unchanged_constraint_are_pointed_out():
    assert "prose-only" in found(BASIC, BASIC.replace("$50", "$500"))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("refund = 50", "operator, such as == or ->, at character 8"),
        ("refund <=", "a name, a number or a quoted text at character 10"),
        ("0 < refund < 5", "`and` between two comparisons"),
        ("(refund < 5", "`)`"),
        ("tier < 3", "`tier` is used both as a text and as a number"),
        ("(" * 99 + "a" + ")" * 99, "nests at most"),
        ("a + " * 150 + "a > 0", "at most 500 characters"),
    ],
)
def test_an_unreadable_constraint_warns_and_says_why(source, cause):
    finding = found(BASIC, f"{BASIC}- More. `constraint: {source}`\n")["unreadable"]
    assert finding.severity == "warn"
    assert cause in finding.message


def test_a_time_out_is_an_error(monkeypatch):
    monkeypatch.setattr(proof, "SECONDS", 0)
    report = Proof().verify(candidate("", BASIC))
    assert "nothing is proved" in report.error


def test_without_z3_an_invariant_is_an_error_and_a_lone_constraint_is_skipped(monkeypatch):
    monkeypatch.setattr(proof, "find_spec", lambda name: None)
    assert "not installed" in Proof().verify(candidate("", BASIC, "refund < 99")).error
    assert "not installed" in Proof().verify(candidate("", BASIC)).skipped


def test_policy_refuses_an_invariant_that_cannot_be_read():
    with pytest.raises(Invalid, match="character 8"):
        Policy.parse({"invariants": ["refund = 5"]})
    with pytest.raises(Invalid, match="both as"):
        Policy.parse({"invariants": ["tier > 1", 'tier == "basic"']})


def compound(inner):
    joined = st.builds("{} {} {}".format, inner, st.sampled_from(["and", "or"]), inner)
    return inner.map("not {}".format) | inner.map("({})".format) | joined


formulas = st.recursive(st.sampled_from(["p", "q", "r", "true", "false"]), compound, max_leaves=8)


@settings(max_examples=60)
@given(formulas, formulas)
def test_the_solver_agrees_with_a_truth_table(condition, consequence):
    rows = [
        dict(zip("pqr", values, strict=True), true=True, false=False)
        for values in product([False, True], repeat=3)
    ]
    can_fail = any(eval(condition, row) and not eval(consequence, row) for row in rows)
    claim = parse(f"not ({condition} -> {consequence})")
    assert (Solver(Types([claim]), 30).example([claim]) is not None) == can_fail


@pytest.mark.parametrize(
    "truth",
    [
        "1 + 2 * 3 == 7",
        "8 - 2 - 1 == 5",
        "-2 * 3 < -5",
        "0.1 + 0.2 == 0.3",
        "'b' in ['a', 'b']",
        "false -> false -> false",
    ],
)
def test_precedence_and_exact_arithmetic(truth):
    claim = parse(f"not ({truth})")
    assert Solver(Types([claim]), 30).example([claim]) is None


@given(st.text(alphabet="ab1 .\"'()[],<>=!-+*/`", max_size=30))
def test_any_text_parses_or_is_refused_with_a_place(source):
    try:
        parse(source)
    except Invalid as fault:
        assert "character" in fault.detail  # noqa: PT017
    assert all(source[start:end].strip() == text for text, start, end in carried_by(source))


def test_the_gate_blocks_a_broken_invariant_and_shows_the_constraint(world):
    world.set_policy(invariants=["refund <= 200"])
    rules = world.document(text=BASIC + OTHERS)
    blocked = world.agent.propose(
        "rules", changes=[replacing(rules, "Others", OTHERS.replace("200", "900"))]
    )
    assert blocked["status"] == "blocked"
    assert "invariant 1" in findings(blocked, "block", "proof")[0]["message"]
    page = world.viewer.browser.get(world.url("proposal", blocked["id"])).content.decode()
    assert "<code>tier != &quot;basic&quot; -&gt; refund &lt;= 900</code>" in page


def test_a_time_out_keeps_the_gate_shut(world, rules, monkeypatch):
    monkeypatch.setattr(proof, "SECONDS", 0)
    proposal = world.agent.propose("rules", changes=[add(BASIC)])
    waive = {each["id"]: "Fine." for each in findings(proposal, "warn")}
    assert "errored: proof" in world.reviewer.decide(proposal, waive=waive).json()["detail"]
