from tests.records.support import start, write
from tests.support.world import ok


def promote(world, *records, by=None, **form):
    ids = [record["id"] for record in records]
    form = {"record": ids, "text": "- Offer tea.", "rationale": "Asked twice."} | form
    return (by or world.reviewer).browser.post(world.url("memory-promote"), form)


def proposal_from(world, response):
    assert response.status_code == 302, response.text
    return ok(world.reviewer.get(f"/proposals/{response.url.rsplit('/', 1)[1]}"))


def test_the_form_starts_from_the_records_and_their_subjects_own_block(world):
    ids = [
        write(world.agent, "42", key="shoe_size")["id"],
        write(world.agent, "Tea,\nplease.")["id"],
    ]
    response = world.reviewer.browser.get(world.url("memory-promote"), {"record": ids})
    assert response.context["form"]["text"].value() == "- shoe size: 42\n- Tea, please."
    assert response.text.index("only for ann") < response.text.index("served to everyone")


def test_to_a_new_block_and_then_to_the_same_one(world):
    record = write(world.agent, "Tea, please.")
    made = promote(world, record, block="subject", name="profile", text="- Tea.\r\n- No milk.")
    block = world.approve(proposal_from(world, made))["document_id"]
    assert promote(world, record, block="subject", name="profile").status_code == 409
    world.approve(proposal_from(world, promote(world, record, block=block, text="- A.\r\n- B.")))
    assert start(world.agent)["system"] == "- Tea.\n- No milk.\n- A.\n- B.\n"
    assert start(world.agent, subject="bob")["system"] == ""


def test_a_block_that_is_not_on_offer_never_becomes_one_for_everyone(world):
    bobs = world.document("profile", "core", text="Gin.\n", subject="bob")
    ann, bob = write(world.agent, "Tea."), write(world.agent, "Gin.", subject="bob")
    assert promote(world, ann, block=bobs["id"], name="notes").status_code == 400
    assert promote(world, ann, bob, block="subject", name="notes").status_code == 400


def test_it_takes_a_reviewer_and_records_of_one_agent(world):
    ours, theirs = write(world.agent, "Tea."), write(world.other_agent, "Gin.")
    assert promote(world, ours, by=world.viewer, name="notes").status_code == 403
    assert promote(world, ours, theirs, name="notes").status_code == 400
    back = world.reviewer.browser.get(world.url("memory-promote"), follow=True)
    assert back.status_code == 200
    assert "Choose one or more records" in back.text


def test_the_review_shows_evidence_and_its_trust_before_the_rationale(world):
    made = promote(world, write(world.agent, "Tea sells.", source="web"), name="notes")
    page = world.colleague.browser.get(made.url).text
    assert page.index("Tea sells.") < page.index("Untrusted: web") < page.index("Asked twice.")
