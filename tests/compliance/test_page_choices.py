"""Nothing that an officer ticked or typed on a request's page is dropped."""

from memory.jobs.runner import drain
from tests.compliance.support import bobs, hers, preview, register, text_of
from tests.workspaces.support import send


def opened(world, kind):
    request = register(world.officer, kind)
    preview(world.officer, request)
    return world.url("request-act", request["id"]), world.url("request-preview", request["id"])


def test_an_unticked_namesake_stays_so_through_another_form(world):
    namesake = bobs(world.agent, "Ann Lee is my dentist.")
    act, _ = opened(world, "erasure")
    unticked = {f"choice-{namesake['id']}": "exclude"}
    send(world.officer, act, action="identity", note="By phone.", **unticked)
    send(world.officer, act, action="execute", sure="yes")
    drain()
    assert text_of(world, namesake) == "Ann Lee is my dentist."


def test_a_saved_correction_is_shown_again_and_used(world):
    record = hers(world.agent, "Lives in Leeds.")
    act, shown = opened(world, "rectification")
    send(world.officer, act, action="choose", **{f"correct-{record['id']}": "Lives in York."})
    assert "Lives in York.</textarea>" in world.officer.browser.get(f"{shown}?show=all").text
    send(world.officer, act, action="execute")
    drain()
    assert text_of(world, record) == "Lives in York."
