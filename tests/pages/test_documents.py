import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from audit.models import Event
from tests.records.support import write
from tests.support.world import RULES, SKILL, add, entry_with, ok, replace

pytestmark = pytest.mark.one_database


def submitted(world, response):
    """The proposal that a form led to, approved."""
    assert response.status_code == 302, response.content
    return world.approve({"id": response.url.rsplit("/", 1)[1]})


def text_of(world, name="rules"):
    return world.agent.read(f"/documents/{name}")["text"]


def test_an_entry_says_who_approved_it_and_why(world, rules):
    proposal = world.agent.propose(
        "rules", rationale="Prices rose.", changes=[replace(rules, "Greet", "- Greet all by name.")]
    )
    ok(world.colleague.decide(proposal, reason="Agreed with finance."))
    page = world.viewer.browser.get(
        world.url("entry", rules["id"], entry_with(rules, "Greet"))
    ).content
    for words in (
        b"Prices rose.",
        b"colleague-acme",
        b"Agreed with finance.",
        b"Greet the customer",
    ):
        assert words in page


def test_any_two_versions_compare_in_either_order(world, rules):
    for rule in ("- Second.", "- Third."):
        world.approve(world.agent.propose("rules", changes=[add(rule)]))

    def edits(old, new):
        page = world.viewer.browser.get(
            world.url("document-compare", rules["id"]), {"from": old, "to": new}
        )
        return [(edit.op, edit.entry.body) for edit in page.context["edits"]]

    assert edits(1, 3) == [("add", "- Second."), ("add", "- Third.")]
    assert edits(3, 2) == [("remove", "- Third.")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_browsers_line_ends_are_no_edit(world, newline):
    document = world.document(text=RULES.replace("\n", newline))
    typed = RULES.replace("by name", "warmly").replace("\n", "\r\n")
    form = {"base_version": 1, "text": typed, "rationale": "Kinder."}
    submitted(world, world.reviewer.browser.post(world.url("document-edit", document["id"]), form))
    assert text_of(world) == RULES.replace("by name", "warmly").replace("\n", newline)


def test_emptying_an_entry_removes_it_and_keeps_its_neighbours_apart(world, rules):
    form = {
        "base_version": 1,
        "entry": entry_with(rules, "Hand over"),
        "text": "",
        "rationale": "No.",
    }
    submitted(world, world.reviewer.browser.post(world.url("document-edit", rules["id"]), form))
    assert text_of(world) == RULES.replace(
        "- Hand over to a person when a customer asks for one.\n", ""
    )


def test_a_new_document(world):
    form = {
        "name": "persona",
        "kind": "core",
        "agent": world.agent.holder.id,
        "text": "Be brief.\r\n",
        "rationale": "Start.",
    }
    submitted(world, world.reviewer.browser.post(world.url("document-new"), form))
    assert text_of(world, "persona") == "Be brief.\n"
    assert world.reviewer.browser.post(world.url("document-new"), form).status_code == 409


def test_rollback_share_lock_revoke_and_baseline(world, rules):
    browser, url = world.admin.browser, lambda name, *more: world.url(name, rules["id"], *more)
    world.approve(world.agent.propose("rules", changes=[add("- Second.")]))
    submitted(world, browser.post(url("document-rollback"), {"version": 1, "rationale": "Worse."}))
    assert text_of(world) == RULES

    share = {"purpose": "attach", "agent": world.other_agent.holder.id, "rationale": "Same shop."}
    submitted(world, browser.post(url("document-sharing"), share))
    browser.post(url("entry-lock", entry_with(rules, "Never")), {"lock": "yes"})
    browser.post(url("entry-revoke", entry_with(rules, "Refund")), {"reason": "Abused."})
    browser.post(url("document-baseline"), {"version": 4})

    shared = world.other_agent.read("/documents/rules")
    assert (shared["version"], shared["baseline"], "Refund" in shared["text"]) == (4, 4, False)
    assert [entry["id"] for entry in shared["entries"] if entry["locked"]] == [
        entry_with(rules, "Never")
    ]
    assert b"Abused." in browser.get(url("document-history")).content


def test_an_uploaded_file_downloads_byte_for_byte(world):
    data = RULES.replace("$", "€").replace("\n", "\r\n").encode("utf-16")
    form = {"agent": world.agent.holder.id, "files": SimpleUploadedFile("CLAUDE.md", data)}
    ((_, proposal),) = (
        world.reviewer.browser.post(world.url("import"), form).context["imported"].proposals
    )
    applied = world.approve({"id": proposal.id})
    download = world.viewer.browser.get(world.url("document-download", applied["document_id"]))
    assert (download.content, download["Content-Disposition"]) == (
        data,
        'attachment; filename="CLAUDE.md"',
    )


def test_an_uploaded_folder_downloads_as_a_zip(world):
    files = {
        "track-parcel/SKILL.md": SKILL.encode(),
        "track-parcel/assets/a.png": b"\x89PNG\r\n\x1a\n\0",
    }
    form = {
        "agent": world.agent.holder.id,
        "paths": json.dumps(list(files)),
        "folder": [SimpleUploadedFile(path, data) for path, data in files.items()],
    }
    ((_, proposal),) = (
        world.reviewer.browser.post(world.url("import"), form).context["imported"].proposals
    )
    applied = world.approve({"id": proposal.id})
    download = world.viewer.browser.get(world.url("document-download", applied["document_id"]))
    archive = zipfile.ZipFile(io.BytesIO(download.content))
    assert {name: archive.read(name) for name in archive.namelist()} == files


def test_a_preview_stores_nothing_and_names_what_it_cannot_read(world):
    files = [
        SimpleUploadedFile("AGENTS.md", RULES.encode()),
        SimpleUploadedFile("CLAUDE.md", b"%PDF-1.7\n\0"),
    ]
    form = {"agent": world.agent.holder.id, "files": files, "preview": "yes"}
    page = world.reviewer.browser.post(world.url("import"), form).content
    assert b"1 proposal would be made, 1 skipped" in page
    assert b"PDF" in page
    assert world.reviewer.read("/proposals")["results"] == []


def test_search_finds_a_document_by_its_text(world, rules):
    world.document("persona", "core", text="Be brief.\n")
    page = world.viewer.browser.get(world.url("documents"), {"q": "tracking LINK"})
    assert [document.name for document in page.context["page"].rows] == ["rules"]


def test_editors_downloads_and_promotion_log_whose_data_they_show(world):
    block = world.document("profile", "core", subject="ann", text="- Likes tea.\n")
    proposal = world.agent.propose(block["id"], changes=[add("- Takes milk.")])
    urls = [
        world.url("document-edit", block["id"]),
        world.url("document-download", block["id"]),
        world.url("proposal-edit", proposal["id"]),
        f"{world.url('memory-promote')}?record={write(world.agent, 'Tea, please.')['id']}",
    ]
    viewed = Event.objects.filter(name="subject.viewed", actor=world.admin.actor.id)
    for count, url in enumerate(urls, 1):
        assert world.admin.browser.get(url).status_code == 200
        assert viewed.count() == count, url
