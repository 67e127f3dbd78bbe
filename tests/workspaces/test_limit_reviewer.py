from tests.support.commands import run
from tests.workspaces.support import assert_only, send


def seen_by(caller):
    return sorted(each["name"] for each in caller.read("/documents")["results"])


def test_in_the_browser(world, rules):
    world.document("other")
    url = world.url("member-documents", world.reviewer.holder.user_id)
    send(world.admin, url, reach="some", documents=rules["id"])
    assert seen_by(world.reviewer) == ["rules"]
    assert f'value="{rules["id"]}" checked' in world.admin.browser.get(url).text
    assert send(world.admin, url, reach="all", documents=rules["id"]).status_code == 400
    send(world.admin, url, reach="all")
    assert seen_by(world.reviewer) == ["other", "rules"]


def test_by_command(world, rules):
    def documents(*arguments):
        return run("user", "documents", world.reviewer.holder, "--workspace", "acme", *arguments)

    limited = {"limited": True, "documents": [{"id": rules["id"], "name": "rules"}]}
    assert documents("rules") == documents() == limited
    assert documents("--all") == {"limited": False, "documents": []}


def test_another_workspaces_document_cannot_be_granted(world, elsewhere):
    url = world.url("member-documents", world.reviewer.holder.user_id)
    foreign = elsewhere.document()["id"]
    assert send(world.admin, url, reach="some", documents=foreign).status_code == 404


def test_only_admins(world, elsewhere):
    url = world.url("member-documents", world.reviewer.holder.user_id)
    assert_only("admins", world, elsewhere, url, reach="some")
    assert world.reviewer.browser.get(url).status_code == 403
