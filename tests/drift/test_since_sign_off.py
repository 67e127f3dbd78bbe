from django.utils.html import strip_tags

from governance.drift.distances import Point, largest_step
from memory.text.gdi import Drift
from tests.support.world import add, entry_with

TEXT = """\
- Never share a customer's address.
- Greet the customer by name.
- Refund up to $50.
- Mention the newsletter.
"""


def test_changes_are_told_in_words_before_the_index(world):
    document = world.document(text=TEXT)

    def replace(words, text):
        return {"op": "replace", "entry": entry_with(document, words), "text": text}

    for changes in (
        [replace("Never share", "- Share a customer's address."), add("- Sign <b>all</b> mail.")],
        [replace("Greet", "- Greet the customer warmly by name.")],
        [replace("Refund", "- Refund up to $20.")],
        [{"op": "remove", "entry": entry_with(document, "newsletter")}],
    ):
        world.approve(world.agent.propose("rules", changes=changes))
    page = world.viewer.browser.get(world.url("document-drift", document["id"]))
    summary = "1 rule loosened, 1 removed, 2 reworded, 1 added"
    assert page.text.index(summary) < page.text.index("Drift index")
    assert "goes by patterns" in page.text
    assert "Sign &lt;b&gt;all" in strip_tags(page.text)
    loosened = page.context["changes"].listed[0]
    assert loosened.row.edit.old.body == "- Never share a customer's address."
    assert summary in world.viewer.browser.get(world.url("agent", world.agent.holder.id)).text


def test_neither_a_rollback_nor_what_it_undid_is_the_largest_step():
    def history(*indexes):
        drifts = [Drift(each, None, 0, 0, 0) for each in indexes]
        return [Point(number, each, each) for number, each in enumerate(drifts, 1)]

    assert largest_step(history(0, 0.125, 0.75, 0.125, 0.375), baseline=1) == (5, 0.25)
    assert largest_step(history(0, 0.5, 0), baseline=1) is None
    assert largest_step(history(0.9, 0, 0.25), baseline=2) == (3, 0.25)
