"""Every search that may name a person has an address, and the address does not name them."""

import re
from secrets import token_hex

import pytest

from memory.jobs.runner import drain
from tests.records.support import start, write
from tests.support.world import add


@pytest.mark.parametrize(
    "name",
    [
        "queue",
        "documents",
        "memory",
        "memory-quarantine",
        "memory-subjects",
        "memory-runs",
        "run",
        "people",
        "requests",
        "activity",
        "incident-new",
    ],
)
def test_the_address_brings_the_words_back_for_this_sign_in_only(world, name):
    person = world.person("all", "admin", "compliance")
    path = world.url(name, *([start(world.agent)["id"]] if name == "run" else []))
    address = person.browser.post(path, {"q": "Zoë Quill"}).url
    assert address.startswith(f"{path}?search=")
    assert "Quill" not in address
    assert "Zoë Quill" in person.browser.get(address).text

    person.browser.logout()
    person.browser.force_login(person.holder.user)
    later = person.browser.get(address, follow=True).text
    assert "Type it again" in later
    assert "Quill" not in later


def test_deciding_on_several_keeps_to_the_words_that_narrowed_the_queue(world, rules):
    for text in ("- Thank Zoë Quill.", "- Keep receipts for ninety days."):
        world.agent.propose("rules", changes=[add(text)])
    drain()
    address = world.reviewer.browser.post(world.url("queue"), {"q": "Quill"}).url
    for name in ("queue-approve", "queue-reject"):
        assert "ninety" in world.reviewer.browser.get(world.url(name)).text
        page = world.reviewer.browser.get(f"{world.url(name)}?{address.partition('?')[2]}").text
        assert "Quill" in page
        assert "ninety" not in page
    (ticked,) = re.findall(r'name="proposal" value="([^"]+)"', page)
    sent_from = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{address}"}
    reply = world.reviewer.browser.post(
        world.url("queue-reject"), {"proposal": ticked, "reason": "No."}, headers=sent_from
    )
    assert reply["HX-Redirect"] == address


def test_a_mangled_address_asks_for_the_words_again(world):
    response = world.viewer.browser.get(world.url("activity"), {"search": "é"}, follow=True)
    assert "Type it again" in response.text


def test_a_search_too_long_for_an_address_is_still_answered(world):
    words = token_hex(4_000)
    write(world.agent, "A tent.")
    response = world.viewer.browser.post(world.url("memory"), {"q": words})
    assert "No record matches" in response.text
    assert words in response.text
    assert "too long for Back" in response.text


def test_recall_shows_the_best_passage_and_keeps_to_the_times(world):
    filler = " ".join(f"We spoke of item {n} at length." for n in range(200))
    write(world.agent, f"{filler} The canoe is green.", occurred_at="2024-05-01T10:00:00Z")
    asked = {"q": "canoe", "recall": "yes", "subject": world.workspace.subjects.get().id}

    def page(**times):
        return world.viewer.browser.post(world.url("memory"), asked | times, follow=True).text

    assert "The canoe is green." in page(until="2024-06-01T00:00")
    assert "item 0 at" not in page()
    assert "No record matches" in page(since="2024-06-01T00:00")
