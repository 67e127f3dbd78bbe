import pytest


@pytest.mark.parametrize(
    "name", ["agents", "agent", "members", "member", "policy", "workspace-settings", "activity"]
)
def test_members_see_the_page_and_nobody_else_does(world, elsewhere, name):
    ids = {"agent": [world.agent.holder.id], "member": [world.reviewer.holder.user_id]}
    url = world.url(name, *ids.get(name, []))
    for member in (world.admin, world.reviewer, world.officer, world.viewer):
        assert member.browser.get(url).status_code == 200
    assert "hx-post" not in world.viewer.browser.get(url).text or name == "policy"
    assert elsewhere.admin.browser.get(url).status_code == 404
    assert world.agent.api.get(url).url.startswith("/sign-in")


def test_ids_from_another_workspace_are_not_found(world, elsewhere):
    foreign = {"agent": elsewhere.agent.holder.id, "member": elsewhere.viewer.holder.user_id}
    for name, key in foreign.items():
        assert world.admin.browser.get(world.url(name, key)).status_code == 404
