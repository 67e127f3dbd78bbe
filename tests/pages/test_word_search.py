"""The lists' search boxes find each word, whatever its case and accents, on both databases."""

from memory.jobs.runner import drain
from tests.support.world import add, replace

RULE = "- Zebra mugs from Café Zürich (Αθήνα, Straße 1+1) are the shop\u2019s own."
FOUND = [
    "CAFÉ",
    "cafe",
    "Cafe\u0301",
    "ZÜRICH zebra",
    "ΑΘΗΝΑ",
    "straße",
    "(αθηνα,",
    "1+1",
    "shop's",
]
NOT_FOUND = ["zebra giraffe", "caf.", "z.*h", "[", "\\", "%", "1_1"]


def finds(world, name, words, shown):
    page = world.reviewer.browser.post(world.url(name), {"q": words}, follow=True)
    assert page.status_code == 200
    return f'{shown}"' in page.text


def test_documents_and_proposals_are_found_by_each_word(world):
    document = world.document(text=f"{RULE}\n")
    proposal = world.agent.propose("rules", changes=[add(f"{RULE} Really.")])
    drain()
    for name, shown in (("documents", document["id"]), ("queue", proposal["id"])):
        assert [words for words in FOUND + NOT_FOUND if finds(world, name, words, shown)] == FOUND


def test_a_proposal_is_found_by_the_text_that_it_replaces(world):
    document = world.document(text=f"{RULE}\n")
    change = replace(document, "Zebra", "- Sell cups.")
    proposal = world.agent.propose("rules", changes=[change])
    drain()
    assert finds(world, "queue", "zebra cups", proposal["id"])


def test_the_longest_search_is_answered_and_a_longer_one_refused(world):
    for words, status in (("a " * 150, 200), ("a" * 300, 200), ("a" * 301, 413)):
        reply = world.reviewer.browser.post(world.url("queue"), {"q": words}, follow=True)
        assert reply.status_code == status
