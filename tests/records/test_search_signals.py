"""Who spoke, long texts, other scripts and relevance. Some of it needs the real model."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps

from memory import embedder
from memory.records import embedding, index
from memory.records.models import Record
from memory.text import embeddings
from memory.text.passages import passages
from memory.text.terms import terms_of
from tests.records.support import ask, draft, found, set_up, start, write, write_all
from tests.text.test_embeddings import model  # noqa: F401

FILLER = "".join(f"Item {n} of the minutes was noted by the committee. " for n in range(155))
LONG = f"{FILLER}Her daughter is allergic to penicillin."


@pytest.fixture
def embed(world, model, monkeypatch, settings):  # noqa: F811
    """Call it after writing."""
    settings.EMBEDDER = embeddings.DEFAULT
    monkeypatch.setattr(embedder, "current", lambda wait=True: model)
    monkeypatch.setattr(embedding, "LULL", timedelta(0))
    return lambda: embedding.embed_some(Record.objects.first().workspace_id)


@pytest.mark.parametrize(
    "said",
    [
        draft("Ann Lee: I like the red tent, Bob."),
        draft("[10:02] **Ann**: I like the red tent, Bob."),
        draft("I like the red tent, Bob.", metadata={"speaker": "Ann"}),
    ],
)
def test_the_speaker_whom_a_query_names_is_favoured(world, said):
    write_all(world.agent, said, draft("Bob: I like the blue tent, Ann."))
    hits = ask(world.agent, "search", query="Which tent does Ann like?")
    spoke = {hit["text"]: hit["explanation"]["speaker"] > 0 for hit in hits}
    assert spoke == {said["text"]: True, "Bob: I like the blue tent, Ann.": False}


def test_a_stated_speaker_is_found_and_shown(world):
    said = draft("Crete, please.", metadata={"speaker": 'Tomas "T"'})
    write_all(world.agent, said, draft("Tomas is late.", metadata={"speaker": "Mia"}))
    assert found(world.agent, "What did Tomas say?", min_relevance=0.3)[0] == "Crete, please."
    assert 'speaker="Tomas &quot;T&quot;"' in start(world.agent, query="Crete")["data"]


def test_a_speaker_that_looks_like_json_breaks_no_search(world):
    for speaker in ("9" * 5_000, "[" * 50_000, "007", {"name": "Ann"}):
        write(world.agent, "A tent.", metadata={"speaker": speaker})
    assert "A tent." in found(world.agent, "tent")


def test_a_turn_gains_from_the_best_of_its_thread_and_from_saying_more(world):
    chatter = [draft("Fine.", thread="a")] * 3
    write_all(
        world.agent,
        draft("A tent with a stove.", thread="a"),
        *chatter,
        draft("A tent, yes.", thread="a"),
        draft("A tent, no.", thread="b"),
    )
    parts = {h["text"]: h["explanation"] for h in ask(world.agent, "search", query="tent stove")}
    assert parts["A tent, yes."]["thread"] > parts["A tent, no."]["thread"]
    assert parts["A tent with a stove."]["length"] > parts["Fine."]["length"]
    set_up(world, "ranker", thread=0, length=0)
    (best,) = ask(world.agent, "search", query="tent stove", limit=1)
    assert best["explanation"]["thread"] == best["explanation"]["length"] == 0


def test_an_exchange_that_covers_the_query_beats_one_that_repeats_a_word(world):
    spread = "The invoice came.", "From Lisbon?", "Yes, that one.", "It is overdue."
    repeated = "An invoice came.", "The invoice?", "Yes, this one.", "A big invoice."
    elsewhere = "Lisbon is hot.", "Lisbon is far.", "Books are overdue.", "Rain is overdue."
    write_all(
        world.agent,
        *(draft(each, thread="a") for each in spread),
        *(draft(each, thread="b") for each in repeated),
        *map(draft, elsewhere),
    )
    hits = ask(world.agent, "search", query="overdue Lisbon invoice", limit=20)
    nearby = {hit["text"]: hit["explanation"]["neighbours"] for hit in hits}
    assert nearby["Yes, that one."] - nearby["Yes, this one."] > 0.3


def test_an_episode_in_no_thread_is_not_buried_by_threads(world):
    talk = [draft(f"The {word} is fine.", thread="t") for word in ("boiler", "valve") * 8]
    write_all(world.agent, draft("The boiler valve leaks."), *talk)
    assert found(world.agent, "boiler valve leak")[0] == "The boiler valve leaks."


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("What did she buy?", "I bought it."),
        ("Who went?", "We go."),
        ("Any child?", "No children."),
    ],
)
def test_an_irregular_form_counts_as_its_word(world, query, text):
    write_all(world.agent, draft(text), draft("It rains."))
    (hit,) = ask(world.agent, "search", query=query)
    assert (hit["text"], hit["relevance"]) == (text, 1)


def test_a_short_keyed_fact_is_not_buried_by_chatter(world, embed):
    lines = [
        f"{who}: What a city! I walked around the old city for {n} hours, and it was lovely there."
        for n in range(15)
        for who in ("Ann", "Bob")
    ]
    write_all(world.agent, draft("Leeds", key="city"), *(draft(each, thread="t") for each in lines))
    for _ in range(2):
        assert found(world.agent, "Which city?")[0] == "Leeds"
        assert found(world.agent, "What is Ann's city?")[0] == "Leeds"
        embed()


def test_naming_a_speaker_does_not_make_all_that_they_said_relevant(world, embed):
    said = "Thanks!", "How much does it cost?", "I booked the ferry for Monday.", "See you."
    turns = (draft(text, thread="t", metadata={"speaker": "Ingrid"}) for text in said)
    write_all(world.agent, draft("Tromsø", key="city"), *turns)
    embed()
    hits = ask(world.agent, "search", query="Where does Ingrid live?")
    meaning = {hit["text"]: hit["explanation"]["meaning"] for hit in hits}
    assert max(meaning, key=meaning.get) == "Tromsø"


def test_min_relevance_leaves_out_what_has_nothing_to_do_with_the_query(world, embed):
    write(world.agent, "Is allergic to peanuts.", kind="fact")
    embed()
    assert found(world.agent, "How do I configure nginx?", min_relevance=0.3) == []
    assert start(world.agent, query="How do I configure nginx?", min_relevance=0.3)["data"] == ""
    for query in ("Any allergies?", "Can she eat a satay with nuts?", "peanuts"):
        assert found(world.agent, query, min_relevance=0.3) == ["Is allergic to peanuts."]


def test_the_newer_fact_leads_by_meaning_too_and_an_unrelated_one_does_not(world, embed):
    facts = ["Ann works at Oldco", "Ann now works at Newco", "Ann likes green tea"]
    write_all(
        world.agent,
        *(draft(f, kind="fact", occurred_at=f"201{n}-01-01T00:00Z") for n, f in enumerate(facts)),
    )
    embed()
    assert found(world.agent, "Who is Ann's employer?")[:2] == [facts[1], facts[0]]


def test_the_end_of_a_long_record_is_found_by_meaning_and_served(world, embed):
    long, *_ = write_all(
        world.agent, draft(LONG, kind="fact"), draft("He drives a van."), draft("She likes jam.")
    )
    embed()
    query = "Which antibiotics must the child avoid?"
    best, *rest = ask(world.agent, "search", query=query)
    assert (best["text"], best["explanation"]["words"]) == (LONG, 0)
    assert best["passage"].endswith("penicillin.")
    assert all(hit["passage"] is None for hit in rest)
    run = start(world.agent, query=query)
    assert run["records"][0] == long["id"]
    assert "penicillin" in run["data"]
    assert f'of {len(LONG)} characters"' in run["data"]
    assert world.agent.read(f"/runs/{run['id']}") == run
    assert LONG in start(world.agent, query=query, budget=5_000)["data"]


def test_a_run_counts_what_did_not_fit(world):
    write_all(world.agent, draft("A stove."), *(draft(f"Tent {n}.") for n in range(70)))
    for budget in (10, 300, 100_000):
        run = start(world.agent, query="tent", budget=budget)
        assert run["omitted"] == 70 - len(run["records"]) >= 20


@pytest.mark.parametrize(
    "query",
    [
        "{pasted} Which dog breed do I have?",
        "Which dog breed do I have? {pasted}",
        "{pasted}\nRemind me of my dog's breed",
        "{pasted} Which dog breed do I have? Thanks, and have a good day.",
    ],
)
def test_a_question_beside_pasted_text_finds_its_answer(world, embed, query):
    pasted = "".join(f"2025-03-18 worker{n} lost the database connection.\n" for n in range(55))
    others = ["The database connection was lost.", "Ran worker3 again.", "Likes jam."]
    write_all(world.agent, draft("Has a dog, whose breed is beagle."), *map(draft, others))
    for _ in range(2):
        hits = found(world.agent, query.format(pasted=pasted))
        assert "beagle" in hits[0] or (query.endswith("breed") and "beagle" in hits[1])
        assert others[0] in hits
        embed()


def test_accents_and_case_do_not_count_in_any_script(world):
    pairs = {
        "Dvorak": "Dvořák",
        "Da Nang": "Đà Nẵng",
        "ΑΘΗΝΑ": "Αθήνα",
        "İstanbul": "İstanbul'da",
        "DIYARBAKIR": "Diyarbakır",
        "Łódź": "lodz",
        "ecole": "l\u2019e\u0301cole",
        "ЕЛКА": "ёлка",
        "Tromso": "TROMSØ",
        "かぎ": "かぎ",
        "काम": "काम",
    }
    write_all(world.agent, *map(draft, pairs.values()), draft("कम"))
    assert {query: found(world.agent, query) for query in pairs} == {
        query: [text] for query, text in pairs.items()
    }


@pytest.mark.parametrize("text", [LONG, "x" * 1_201, "字。" * 700, "a b\n\n" * 300, ""], ids=len)
def test_passages_cover_a_text_exactly(text):
    parts = [text[span] for span in passages(text)]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= 400


def test_records_from_the_first_release_get_the_new_terms_and_passages(world, embed):
    _, long, plain = write_all(world.agent, draft("Dvořák"), draft(LONG), draft("A tent."))
    embed()
    vector = Record.objects.get(id=plain["id"]).vector
    Record.objects.filter(text="Dvořák").update(terms=b"\1\2\3\4")
    Record.objects.filter(id=long["id"]).update(terms=terms_of(LONG).tobytes(), vector=vector)
    import_module("memory.records.migrations.0003_terms_by_passage").derive_again(apps, None)
    index.forget()
    assert list(Record.objects.filter(embedder="").values_list("id", flat=True)) == [long["id"]]
    assert ask(world.agent, "search", query="Dvorak")[0]["explanation"]["words"] > 0
    embed()
    assert ask(world.agent, "search", query="antibiotics")[0]["passage"].endswith("penicillin.")
