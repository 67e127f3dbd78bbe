import re

from governance.onboarding.selectors import checklist
from memory.workspaces.models import Agent, Key
from tests.support.world import World
from tests.workspaces.support import assert_only, secret_in, send, status_with


def queue(world, caller):
    return caller.browser.get(world.url("queue")).text


def test_an_empty_queue_shows_the_next_step_as_each_is_taken(db, settings):
    world = World(solo=True)
    admin = world.admin

    def next_step():
        return re.search("Next: ([^<]+)", queue(world, admin))[1]

    assert next_step() == "Add an agent"
    agent = world.agent
    assert next_step() == "Connect it"
    agent.read("/documents")
    assert next_step() == "Import its rules"
    proposal = agent.propose("rules", kind="rulebook", text="- Be brief.\n")
    assert next_step() == "Approve a first proposal"
    admin.decide(proposal)
    admin.settled(proposal)
    assert next_step() == "Add a judge"
    settings.JUDGE_URL, settings.JUDGE_MODEL = "https://judge.test/v1", "m"
    assert next_step() == "Invite a colleague"
    assert all(admin.browser.get(step.url).status_code == 200 for step in checklist(admin.actor))
    send(admin, world.url("member-invitations"), email="bo@example.org", roles="reviewer")
    assert 'id="checklist"' not in queue(world, admin)


def test_each_admin_may_hide_it_and_others_never_see_it(world):
    deputy = world.person("deputy", "admin")
    send(world.admin, world.url("start-checklist"))
    shown = ['id="checklist"' in queue(world, e) for e in (world.admin, deputy, world.reviewer)]
    assert shown == [False, True, False]
    send(world.admin, world.url("start-checklist"), show="yes")
    assert 'id="checklist"' in queue(world, world.admin)


def test_a_new_agent_is_given_a_key_once_and_its_first_call_is_noticed(world, elsewhere):
    browser = world.admin.browser
    onward = send(world.admin, world.url("start"), name="bot")["HX-Redirect"]
    agent = Agent.objects.get()
    page = browser.get(onward).text
    assert 'hx-trigger="load"' in page
    assert not Key.objects.filter(agent=agent).exists()
    poll = re.search(r'hx-get="([^"]+/progress[^"]+)', page)[1]
    assert browser.get(poll).status_code == 204

    connect = world.url("agent-connect", agent.id)
    key = secret_in(send(world.admin, connect))
    assert status_with(key) == 200
    assert "Connected." in browser.get(poll).text
    again = browser.get(onward).text
    assert ("YOUR_AGENT_KEY" in again, key in again) == (True, False)
    assert 'hx-trigger="load"' not in again
    assert_only("admins", world, elsewhere, connect)


def test_the_servers_folders_are_shown_only_to_an_admin_on_its_machine(world, settings):
    connect, folder = world.url("agent-connect", world.agent.holder.id), str(settings.ASSETS)
    settings.BASE_URL = "http://127.0.0.1:8000"
    assert folder in world.admin.browser.get(connect).text
    assert folder not in world.viewer.browser.get(connect).text
    settings.BASE_URL = "https://memory.example.com"
    page = world.admin.browser.get(connect).text
    assert (folder in page, "pip install ./client" in page) == (False, True)
