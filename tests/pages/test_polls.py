"""A page that waits for work redraws in place. A reload would cancel a click on a link."""

import re

import pytest

from memory.jobs.runner import drain
from tests.support.world import ok

pytestmark = pytest.mark.one_database


def check_integrity(world):
    world.admin.browser.post(world.url("integrity-verify"))
    return world.url("integrity"), "were as signed and approved"


def reflect(world):
    agent = world.agent.holder.id
    ok(world.reviewer.post(f"/agents/{agent}/reflections"))
    return world.url("agent-reflection", agent), "Nothing was proposed."


@pytest.mark.parametrize("start", [check_integrity, reflect])
def test_a_result_arrives_without_a_reload(world, start):
    url, result = start(world)
    page = world.admin.browser.get(url).text
    assert result not in page
    ((polled, part),) = re.findall(
        r'hx-get="([^"]+)" hx-trigger="every \ds" hx-select="#(\w+)"', page
    )

    def poll():
        return world.admin.browser.get(polled, headers={"HX-Request": "true"}, follow=True)

    assert poll().status_code == 204
    drain()
    reply = poll()
    assert not {"HX-Refresh", "HX-Redirect"} & set(reply.headers)
    assert result in reply.text.partition(f'id="{part}"')[2]
    assert f'hx-get="{polled}"' not in reply.text
