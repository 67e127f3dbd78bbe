from django.core.files.uploadedfile import SimpleUploadedFile

from governance.evaluation.actions.cases import save_case
from governance.evaluation.case_files import EXPECTATIONS, CaseDraft
from governance.evaluation.models import Case
from tests.workspaces.support import last_event, send

DRAFTS = [
    CaseDraft('=SUM(A1)\n\n"Zoë"\u2028asked', {"must_say": '["a"]\n50.10\nno'}, held_out=True),
    CaseDraft("123", {"must_not_remember": "*", "must_not_say": "@x, y"}),
]


def test_an_export_imports_again_unchanged_after_clearing(world):
    agent, other = world.agent.holder, world.other_agent.holder
    for draft in DRAFTS:
        save_case(world.reviewer.actor, agent.id, draft)
    kept = save_case(world.reviewer.actor, other.id, DRAFTS[0])
    stored = agent.cases.order_by("input").values_list("input", "held_out", *EXPECTATIONS)
    before = list(stored.all())

    export = world.viewer.browser.get(world.url("agent-cases-export", agent.id))
    assert last_event() == ("case.exported", world.viewer.actor.id)
    send(world.reviewer, world.url("agent-cases-clear", agent.id))
    assert last_event() == ("case.cleared", world.reviewer.actor.id)
    assert list(Case.objects.all()) == [kept]

    file = SimpleUploadedFile("support-test-cases.jsonl", export.content)
    send(world.reviewer, world.url("agent-cases-import", agent.id), file=file)
    assert list(stored.all()) == before
