import pytest

from memory.documents.actions import limit_reviewer
from tests.activity.support import archive_all, follow, page, read, said, search
from tests.compliance.support import ANN, answer, bobs, hers, register, start
from tests.support.world import ok


@pytest.fixture(autouse=True)
def ann(contained, world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ANN}))
    return world.workspace.subjects.get()


@pytest.mark.parametrize("is_archived", [False, True])
def test_a_persons_events_are_found_by_any_of_their_names(world, ann, rules, is_archived):
    hers(world.agent, "She likes tea.")
    bobs(world.agent, "He likes coffee.")
    start(world.agent)
    start(world.agent, "cust-bob")
    world.document("notes", "core", subject="cust-ann", text="Tea.")
    register(world.officer, "access")
    if is_archived:
        archive_all(world)
    lines = read(world, subject=ann.id)
    for line in (
        "support first stored data about cust-ann",
        "support wrote a record (episode)",
        "support started a run",
        "support opened a proposal on notes",
        "reviewer-acme published a version of notes",
        "officer-acme registered a privacy request (access)",
    ):
        assert lines.count(line) == 1, line
    assert not [line for line in lines if "bob" in line or "rules" in line]
    for words in ("cust-ann", *ANN, ann.id):
        assert said(search(world, words)) == lines
    assert said(search(world, "cust-ann run.started")) == ["support started a run"]


@pytest.mark.parametrize("words", ["cust-ann", "nobody@example.org"])
def test_the_words_stay_out_of_addresses_and_survive_a_reload(world, words):
    found = search(world, words, kind="subject")
    ((address, status),) = found.redirect_chain
    assert status == 302
    assert words[:6] not in address
    assert "kind=subject" in address
    again = world.viewer.browser.get(address)
    assert said(again) == said(found)
    assert again.text.count(f'value="{words}"') == 1
    assert f"={words}" not in again.text

    anothers = world.admin.browser.get(address, follow=True)
    assert "Type it again" in anothers.text
    assert f'value="{words}"' not in anothers.text


def test_too_long_a_search_is_refused_and_kept(world):
    refused = search(world, "word " * 13)
    assert refused.status_code == 400
    assert "at most 12 words" in refused.text
    assert "word word" in refused.text


def test_who_looked_is_known_after_an_erasure(world, ann):
    world.admin.read(f"/records/{hers(world.agent, 'She likes tea.')['id']}")
    looks = {"subject": ann.id, "kind": "subject.viewed"}
    assert read(world, **looks) == ["admin-acme looked at the data of cust-ann"]
    answer(world.officer, "erasure")
    assert read(world, **looks) == ["admin-acme looked at the data of a person since erased"]
    assert said(search(world, ann.id)) == read(world, subject=ann.id)
    everyone = follow(world, page(world, subject=ann.id), "Show everyone")
    assert "the operator created the workspace acme" in said(everyone)
    assert "cust-ann" not in everyone.text


def test_subjects_are_hidden_from_limited_reviewers_and_other_workspaces(world, elsewhere, ann):
    world.reviewer.read(f"/records/{hers(world.agent, 'She likes tea.')['id']}")
    limit_reviewer(world.operator, world.reviewer.holder.user_id, [])
    assert "reviewer-acme looked at the data of a person" in read(world, world.reviewer)
    assert "cust-ann" not in page(world, world.reviewer).text
    found = search(world, "Ann Lee", world.reviewer)
    assert said(found) == []
    assert "are not searched for you" in found.text
    assert page(world, world.reviewer, subject=ann.id).status_code == 404
    assert page(elsewhere, subject=ann.id).status_code == 404
    assert said(search(elsewhere, "Ann Lee")) == []
