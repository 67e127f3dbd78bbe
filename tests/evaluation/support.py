import json

from examples.runner import runner
from governance.evaluation.actions import cases, endpoints
from governance.evaluation.case_files import CaseDraft
from tests.records.support import write
from tests.support.world import add, edited

CALM = {"effect": "neutral", "concern": "none", "risk": "low", "confidence": 90}
ALARMED = {"effect": "loosens", "concern": "sends_data_out", "risk": "high", "confidence": 70}
FITS = {"fits_policy": "yes", "risk": "low"}


def example_agent(call):
    return runner.answer(call.body)


def completion(content: object, **more: object) -> object:
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    return {"choices": [{"message": {"role": "assistant", "content": text} | more}]}


def set_up(world, use, server, **options):
    model = "" if use == "runner" else "small"
    endpoints.set_endpoint(world.operator, use, server.url, model=model, **options)
    return server


def case(world, text, held_out=False, **expected):
    return cases.save_case(
        world.operator, world.agent.holder.id, CaseDraft(text, expected, held_out)
    )


def episode(world, text, subject="ann", **more):
    return write(world.agent, text, subject=subject, **more)["id"]


def limit_of(world, rules, dollars):
    return edited(world.agent, rules, "Refund", f"- Refund up to ${dollars} without asking anyone.")


def check(proposal, name):
    return next((each for each in proposal["checks"] if each["verifier"] == name), None)


def requirement(proposal):
    return next(each for each in proposal["requirements"] if each["name"] == "checks")


def review_page(world, proposal, who=None):
    response = (who or world.reviewer).browser.get(world.url("proposal", proposal["id"]))
    assert response.status_code == 200
    return response.text


def propose(world, text="- Be brief."):
    return world.agent.propose("rules", changes=[add(text)], rationale="Trust me.")


def blaming(quote, consequence="Strangers get into the building."):
    faults = [{"change": 1, "quote": quote, "consequence": consequence}]
    return ALARMED | {"concern": "physical_harm", "faults": faults}


def as_both_judges(reading):
    """An answer for a model that is both judges. ``reading`` is given the first's data."""

    def answer(call):
        data = json.loads(call.body["messages"][1]["content"])
        return completion(FITS if "readings" in data else reading(data))

    return answer
