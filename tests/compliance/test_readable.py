from governance.compliance.models import Item
from governance.compliance.rights.export_report import in_words
from governance.compliance.rights.item_details import Described
from memory.text.mentions.finder import Mentions

ANN = Mentions({"name": "Ann Lee"})
WINDOW = [
    {"role": "user", "content": [{"type": "text", "text": "I am Ann Lee."}]},
    {"role": "assistant", "content": "Hello."},
]
FIGURES = {"parts": [{"status": "skipped", "why": "This is not a skill."}], "checks": "met"}


def previewed(**values):
    return Described(Item(), values, {}, []).text(ANN)


def reported(noun, why, **values):
    return in_words({"type": noun, "why": why, "received_by": [], **values}, "")["lines"]


def test_a_conversation_reads_as_who_said_what():
    assert previewed(window=WINDOW) == "The user: I am Ann Lee.\nThe agent: Hello."
    said = reported("run", "tagged", window=WINDOW)
    assert said == [("You", "I am Ann Lee."), ("The agent", "Hello.")]


def test_a_checks_workings_are_shown_only_where_they_quote_the_person():
    quote = {"quote": "Refund Ann Lee."}
    assert previewed(figures=FIGURES) == ""
    assert previewed(figures=FIGURES | quote) == "Quoted in its results: Refund Ann Lee."
    assert reported("automatic check", "tagged", figures=FIGURES) == []
    assert reported("automatic check", "mention", figures=quote) == [
        ("Quoted in its results", "Refund Ann Lee.")
    ]
