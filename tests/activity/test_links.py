import pytest

from governance.compliance.activity.names import KINDS, names_of, prefix_of
from tests.generated.scene import Scene


@pytest.mark.one_database
@pytest.mark.usefixtures("db", "contained")
def test_every_link_opens_for_whoever_is_shown_it():
    scene = Scene()
    world = scene.world
    ids = {
        row
        for kind in KINDS.values()
        for row in kind.rows(scene.everything.actor).values_list("id", flat=True)
    }
    assert {prefix_of(each) for each in ids} == KINDS.keys()
    members = [
        caller
        for caller in scene.callers.values()
        if hasattr(caller.holder, "user") and caller.holder.workspace == world.workspace
    ]
    linked = set()
    for caller in members:
        for key, name in names_of(caller.actor, ids).items():
            if name.url and (prefix_of(key) != "usr" or key == caller.actor.id):
                linked.add(prefix_of(key))
                assert caller.browser.get(name.url).status_code == 200, (caller.holder, name)
            if caller.actor.sees_everything:
                assert not name.is_gone, (caller.holder, name)
    assert linked == {prefix for prefix, kind in KINDS.items() if kind.page}
