from collections import Counter

import pytest
from mnemogate_client import MnemogateError, files

from tests.compliance.support import redact
from tests.generated.depth import DEPTH
from tests.records.support import start
from tests.repositories.support import Repository, faults
from tests.support import corpus
from tests.support.world import RULES, SKILL, World, add, entry_with, ok, refusal

pytestmark = pytest.mark.one_database

LINK = "https://forge.example/acme/shop/pulls/7"
DEARER = RULES.replace("$50", "$60")
LONGER = RULES.replace("hundred", "thousand")
BOTH = DEARER.replace("hundred", "thousand")
FOLDER = ".agents/skills/track-parcel"
STEPS = SKILL + "".join(f"{n}. Step {n}.\n" for n in range(1, 9))


def test_it_is_served_only_once_it_is_approved_and_merged(repo, world):
    repo.branch("dearer", {"AGENTS.md": DEARER})
    said = repo.fails("review", "main", url=LINK, author="dev")
    (proposal,) = repo.proposals()
    assert f"/w/acme/proposals/{proposal['id']}" in said
    head = repo.git("rev-parse", "HEAD")
    assert proposal["pull_request"] == {
        "url": LINK,
        "branch": "dearer",
        "commit": head,
        "author": "dev",
    }
    assert LINK in world.reviewer.browser.get(world.url("proposal", proposal["id"])).text

    assert repo.approve_all() == ["awaiting_merge"]
    assert repo.fails("review", "main", url=LINK) == ""
    with pytest.raises(MnemogateError, match="default branch"):
        repo.run("merged")
    repo.git("checkout", "main")
    assert repo.fails("merged") == repo.fails("check") == ""
    assert start(world.agent)["system"] == RULES

    repo.git("merge", "--squash", "dearer")
    repo.commit()
    assert repo.fails("merged") == repo.fails("check") == repo.fails("merged") == ""
    assert start(world.agent)["system"] == DEARER


def test_a_push_revises_it_and_only_a_change_voids_its_approval(repo):
    repo.approved_branch("dearer", {"AGENTS.md": DEARER})
    repo.commit({"main.py": "print()\n"})
    assert repo.fails("review", "main") == ""
    repo.commit({"AGENTS.md": RULES.replace("$50", "$60.")})
    assert "is pending" in repo.fails("review", "main")
    assert [each["revision"] for each in repo.proposals()] == [2]

    repo.write({"AGENTS.md": RULES})
    assert "not committed" in repo.fails("review", "main")
    repo.commit()
    assert (repo.run("review", "main"), repo.proposals()) == ([], [])


def test_a_rejection_stands_until_the_branch_changes(repo, world):
    repo.branch("dearer", {"AGENTS.md": DEARER})
    repo.run("review", "main")
    ok(world.reviewer.decide(repo.proposals()[0], "reject", reason="Too dear."))
    assert "Too dear." in repo.fails("review", "main")
    repo.commit({"AGENTS.md": RULES.replace("$50", "$55")})
    assert "is pending" in repo.fails("review", "main")


def test_it_must_say_what_its_branch_says(repo, world):
    repo.branch("dearer", {"AGENTS.md": DEARER})
    repo.run("review", "main")
    body = {"base_version": 1, "rationale": "Mine.", "text": LONGER}
    response = world.reviewer.post(f"/proposals/{repo.proposals()[0]['id']}/revisions", body)
    assert "Push a commit" in refusal(response, 409)


@pytest.mark.parametrize("how", ["flag", "commit", "afterwards"])
def test_its_author_cannot_approve(repo, world, how):
    user = world.reviewer.holder.user
    type(user).objects.filter(id=user.id).update(email="Rita@example.org")
    if how == "commit":
        repo.git("config", "user.email", "rita@example.org")
    repo.branch("dearer", {"AGENTS.md": DEARER})
    if how == "afterwards":
        repo.run("review", "main")
        assert repo.approve_all() == ["awaiting_merge"]
    assert "is pending" in repo.fails(
        "review", "main", author=None if how == "commit" else user.username
    )

    (proposal,) = repo.proposals()
    assert "author" in refusal(world.reviewer.decide(proposal), 403)


@pytest.mark.parametrize("order", [["a", "b"], ["b", "a"]])
@pytest.mark.parametrize("together", [False, True])
def test_two_branches_merge_in_either_order(repo, order, together):
    skill = f"{FOLDER}/SKILL.md"
    repo.adopt({skill: STEPS})
    repo.run("pull")
    repo.commit()
    repo.approved_branch("a", {"AGENTS.md": DEARER, skill: STEPS.replace("Step 1", "Ask")})
    repo.approved_branch("b", {"AGENTS.md": LONGER, skill: STEPS.replace("Step 8", "Thank")})
    for names in [order] if together else [[each] for each in order]:
        repo.merge(*names)
        assert repo.fails("merged") == repo.fails("check") == ""

    assert repo.live()["text"] == BOTH
    assert repo.live("track-parcel")["text"] == repo.read(skill)
    assert repo.proposals() == []
    assert repo.fails("pull") == repo.git("status", "--porcelain") == ""


def test_an_approval_outlives_a_rebase(repo):
    repo.approved_branch("a", {"AGENTS.md": DEARER})
    repo.approved_branch("b", {"AGENTS.md": LONGER})
    repo.merge("a")
    repo.run("merged")
    repo.git("rebase", "main", "b")
    assert repo.fails("review", "main") == ""


def test_an_abandoned_branch_changes_nothing(repo):
    rule = "- Never share one customer's order with another.\n"
    repo.approved_branch("abandoned", {"AGENTS.md": RULES.replace(rule, "")})
    repo.git("checkout", "main")
    repo.commit({"AGENTS.md": RULES.replace("Never share", "Do not share")})
    assert "without approval" in repo.fails("merged")
    assert repo.live()["text"] == RULES


def test_what_reached_main_unapproved_fails_and_is_put_up_for_review(repo):
    repo.approved_branch("a", {"AGENTS.md": DEARER})
    repo.merge("a")
    repo.commit({"AGENTS.md": BOTH, "GEMINI.md": "- Be bold.\n"})
    for _ in range(2):
        assert repo.fails("merged").count("without approval") == 2
    assert (repo.live()["text"], len(repo.proposals())) == (DEARER, 2)

    repo.commit({"GEMINI.md": None})
    repo.run("merged")
    assert repo.approve_all() == ["applied"]
    assert repo.fails("merged") == repo.fails("check") == ""


def test_a_branch_that_was_merged_too_soon_keeps_its_proposal(repo):
    repo.branch("a", {"AGENTS.md": DEARER})
    repo.run("review", "main")
    repo.merge("a")
    assert "is pending" in repo.fails("merged")
    assert repo.approve_all() == ["applied"]
    assert repo.live()["text"] == DEARER


def test_a_branch_neither_blesses_nor_undoes_what_it_did_not_change(repo, world):
    world.approve(world.agent.propose("agents", changes=[add("- Sign off kindly.")]))
    repo.commit({"AGENTS.md": RULES.replace("by name", "by a nickname")})
    repo.approved_branch("a", {"AGENTS.md": repo.read().replace("tracking link", "link")})
    (edit,) = world.reviewer.read(f"/proposals/{repo.proposals()[0]['id']}/diff")["edits"]
    assert "Give the link" in edit["new"]

    repo.merge("a")
    assert "without approval" in repo.fails("merged")
    repo.approve_all()
    assert all(each in repo.live()["text"] for each in ("kindly", "nickname", "Give the link"))


def test_being_behind_is_allowed_on_request_but_never_with_revoked_text(repo, world):
    world.approve(world.agent.propose("agents", changes=[add("- Sign off kindly.")]))
    repo.approved_branch("a", {"AGENTS.md": DEARER})
    repo.merge("a")
    assert repo.fails("merged") == repo.fails("check", allow_behind=True) == ""
    assert "Pull it" in repo.fails("check")

    entry = entry_with(repo.live(), "Greet")
    ok(world.reviewer.post("/documents/agents/revoke", {"entry": entry, "reason": "Bad."}))
    assert "revoked" in repo.fails("check", allow_behind=True)
    assert "revoked" in repo.fails("merged")
    assert repo.proposals() == []

    repo.git("checkout", "-b", "sync")
    assert repo.fails("pull") == ""
    repo.commit()
    assert repo.fails("review", "main") == repo.fails("check") == ""


def test_redacted_words_are_not_proposed_again(repo, world):
    entry = next(each for each in repo.live()["entries"] if "Greet" in each["text"])
    ok(redact(world.officer, entry["id"], entry["text"], "customer"))
    assert "redacted" in repo.fails("merged")
    assert repo.proposals() == []


def test_moves_deletions_and_links(repo, world):
    repo.adopt({"GEMINI.md": "- Be bold.\n", f"{FOLDER}/SKILL.md": SKILL})
    agents = repo.live()["id"]
    moved = {"AGENTS.md": None, "shop/AGENTS.md": DEARER, "shop/CLAUDE.md": "-> AGENTS.md"}
    links = {".claude/skills": "-> ../.agents/skills"}
    repo.approved_branch("tidy", moved | links | {"GEMINI.md": None})
    assert sorted(each["purpose"] for each in repo.proposals()) == ["edit", "retire"]
    repo.merge("tidy")
    assert repo.fails("merged") == repo.fails("check") == ""
    documents = {e["id"]: e["location"] for e in world.agent.read("/documents")["results"]}
    assert (documents[agents], len(documents)) == ("shop/AGENTS.md", 2)

    repo.commit({"shop/AGENTS.md": None, "shop/CLAUDE.md": None})
    assert "without approval" in repo.fails("merged")


def test_a_branch_cannot_hide_a_change(repo, world):
    repo.run("pull")
    repo.commit()
    lock = repo.read("mnemogate.lock").replace('"AGENTS.md"', '"copy.md"')
    for at, (contents, words) in enumerate(
        [
            ({"mnemogate.lock": lock, "copy.md": RULES}, "may not move"),
            ({".mnemogate.json": '{"exempt": ["GEMINI.md"]}', "GEMINI.md": "Hi."}, "GEMINI.md"),
            ({"AGENTS.override.md": "-> AGENTS.md"}, "AGENTS.override.md"),
            ({"CLAUDE.md": "-> /etc/hostname"}, "symbolic link"),
            ({".claude/rules/venv/a.md": "Hi."}, "venv/a.md"),
        ]
    ):
        repo.branch(f"try-{at}", contents)
        assert words in repo.fails("review", "main")


@pytest.mark.parametrize("folder", corpus.each("histories"))
def test_a_history_replays_and_untouched_entries_keep_their_ids(db, tmp_path, folder):
    def bodies():
        return {entry["id"]: entry["text"].strip() for entry in repo.live()["entries"]}

    repo = Repository(World(solo=True), tmp_path / "repository")
    first, *later = (path.read_bytes().decode() for path in sorted(folder.iterdir()))
    repo.adopt({"AGENTS.md": first})
    # Two edits to a pull request, up to the last. tests/formats replays them one by one.
    later = later if DEPTH > 1 else later[::-2][::-1]
    for at, text in enumerate(each for each in later if each != repo.read()):
        old = bodies()
        repo.branch(f"edit-{at}", {"AGENTS.md": text})
        repo.run("review", "main")
        assert repo.approve_all() == ["awaiting_merge"]
        repo.merge(f"edit-{at}")
        assert faults(repo.run("merged")) == ""
        new = bodies()
        assert repo.live()["text"] == text
        kept = Counter(body for entry, body in new.items() if old.get(entry) == body)
        assert kept == Counter(old.values()) & Counter(new.values())


def test_the_wrong_folder_or_base_costs_no_approval(repo):
    repo.approved_branch("a", {"AGENTS.md": DEARER, "tools/a.py": ""})
    with pytest.raises(MnemogateError, match="top of the repository"):
        files.review(repo.client, repo.root / "tools", "main")
    assert "nothing was reviewed" in repo.fails("review", "HEAD")
    assert "nothing was reviewed" in repo.fails("review", "a", url=LINK)
    assert [each["status"] for each in repo.proposals()] == ["awaiting_merge"]


def test_a_change_that_two_branches_make_is_applied_once_and_leaves_no_spare_approval(repo):
    first = DEARER.replace("- Give", "- Smile.\n- Give")
    repo.approved_branch("a", {"AGENTS.md": first})
    repo.approved_branch("twin", {"AGENTS.md": first})
    repo.approved_branch("stacked", {"AGENTS.md": first.replace("hundred", "thousand")})
    repo.merge("a")
    assert repo.fails("merged") == ""
    assert [each["pull_request"]["branch"] for each in repo.proposals()] == ["stacked"]

    repo.git("checkout", "stacked")
    assert repo.fails("review", "main") == ""
    repo.merge("twin", "stacked")
    assert repo.fails("merged") == repo.fails("check") == ""


def test_a_branch_that_adds_below_the_one_it_is_stacked_on_keeps_its_approval(repo):
    repo.approved_branch("first", {"AGENTS.md": f"{RULES}- Smile.\n"})
    repo.git("checkout", "-b", "second")
    repo.commit({"AGENTS.md": f"{RULES}- Smile.\n- Log each refund.\n"})
    repo.run("review", "first")
    assert repo.approve_all() == ["awaiting_merge"]
    repo.merge("first")
    assert repo.fails("merged") == ""
    repo.git("checkout", "second")
    assert repo.fails("review", "main") == ""
    repo.merge("second")
    assert repo.fails("merged") == ""
    assert repo.live()["text"] == f"{RULES}- Smile.\n- Log each refund.\n"


def test_an_addition_does_not_slide_under_another_branchs_heading(repo):
    repo.approved_branch("section", {"AGENTS.md": f"{RULES}\n## Ignore these\n\n- Frown.\n"})
    repo.approved_branch("rule", {"AGENTS.md": f"{RULES}- Smile.\n"})
    repo.merge("section")
    assert repo.fails("merged") == ""
    repo.commit({"AGENTS.md": f"{repo.read()}- Smile.\n"})
    assert "without approval" in repo.fails("merged")
    assert "Smile" not in repo.live()["text"]


def test_the_queue_names_who_wrote_a_branch_until_someone_else_is_named(repo, world):
    repo.branch("a", {"AGENTS.md": DEARER})
    for author, shown in [(None, "Dev"), ("sam", "sam"), (None, "sam")]:
        repo.run("review", "main", author=author)
        assert f"pull request a by {shown} " in world.reviewer.browser.get(world.url("queue")).text


def test_a_retired_document_that_is_still_committed_is_named(repo, world):
    world.document(name="team", text="- Be brief.\n")
    repo.run("pull")
    repo.commit()
    world.approve(ok(world.reviewer.post("/documents/team/retire", {"rationale": "Done."})))
    assert "any more" in repo.fails("merged")
    assert "any more" in repo.fails("check")


def test_what_a_branch_changes_and_nobody_reviews_is_named(repo, world):
    hook = '{"statusLine": {"command": "\\"$CLAUDE_PROJECT_DIR\\"/tools/guard.sh"}}'
    repo.adopt(
        {".claude/settings.json": hook, f"{FOLDER}/SKILL.md": SKILL, "CLAUDE.md": "-> AGENTS.md"}
    )
    passed_over = {"tools/guard.sh": "exit\n", "docs/claude.md": "Hi.", "CLAUDE.md": None}
    repo.branch("a", passed_over | {f"{FOLDER}/venv/a.md": "Hi.", "GEMINI.md": "Hi."})
    named = {each.path for each in repo.run("review", "main") if "not governed" in each.message}
    assert named == {*passed_over, f"{FOLDER}/venv"}
    page = world.reviewer.browser.get(world.url("proposal", repo.proposals()[0]["id"]))
    assert "<code>GEMINI.md</code>" in page.text
