import pytest

from audit.models import Event
from governance.forges import addresses
from governance.forges.models import Forge
from memory.errors import Invalid
from tests.forges.support import TOKEN, GitLab, connect, github, refuse, reviewed, states


def posted(world, name, **form):
    return world.admin.browser.post(world.url(name, world.agent.holder.id), form, follow=True)


@pytest.mark.parametrize(
    ("kind", "url", "api"),
    [
        ("github", "https://GitHub.com/a/b.git", "https://api.github.com/repos/a/b"),
        ("github", "https://acme.ghe.com/a/b/", "https://api.acme.ghe.com/repos/a/b"),
        ("github", "https://git.test/a/b?tab=readme", "https://git.test/api/v3/repos/a/b"),
        ("gitlab", "https://git.test/a/b/c/-/tags", "https://git.test/api/v4/projects/a%2Fb%2Fc"),
        ("gitlab", "https://x.test/lab/api/v4/projects/7", "https://x.test/lab/api/v4/projects/7"),
        ("gitea", "https://x.test:3000/tea/a/b", "https://x.test:3000/tea/api/v1/repos/a/b"),
    ],
)
def test_the_web_address_gives_the_api(kind, url, api):
    assert addresses.api_of(kind, addresses.tidy(url)) == api


@pytest.mark.parametrize(
    "url",
    [
        "git@git.test:a/b.git",
        "https://git.test/a",
        "https://git.test/a/..",
        "https://git.test/a/b/pull/1",
        "https://me:pw@git.test/a/b",
    ],
)
def test_what_is_no_repository_is_refused(url):
    with pytest.raises(Invalid):
        addresses.api_of("github", addresses.tidy(url))


def test_an_admin_sets_and_removes_a_forge_whose_token_is_never_shown(world, serve):
    url = f"{serve(github).url}/acme/shop"
    page = posted(world, "forge-save", kind="github", url=url, token=TOKEN).text
    assert "No status set yet" in page
    assert TOKEN not in page + str([*Forge.objects.values(), *Event.objects.values()])
    assert posted(world, "forge-save", kind="github", url=f"{url}-2").status_code == 400
    assert Forge.objects.get().url == url
    assert "Set it up" in posted(world, "forge-remove").text
    logged = Event.objects.filter(name__startswith="forge.").values_list("name", "actor")
    assert set(logged) == {(f"forge.{did}", world.admin.actor.id) for did in ("set", "removed")}


@pytest.mark.parametrize("kind", ["github", "gitlab"])
def test_a_test_claims_only_what_it_proved(world, serve, kind):
    stand_in = serve(github if kind == "github" else GitLab())
    connect(world, stand_in, kind, token="expired")
    assert "It refused the token" in posted(world, "forge-test").text
    connect(world, stand_in, kind, path="acme/other")
    assert "no such repository" in posted(world, "forge-test").text
    connect(world, stand_in, kind)
    assert "No status was set," in posted(world, "forge-test").text
    reviewed(world)
    assert "commit aaaaaaa was set to success" in posted(world, "forge-test").text
    assert states(stand_in)[-2:] == ["success", "success"]


def test_a_test_is_not_fooled_by_any_200_and_does_not_echo_the_token(world, serve):
    stand_in = connect(world, serve(lambda call: call.reply(200, b"<h1>Sign in</h1>")))
    assert "not with a status" in posted(world, "forge-test").text
    stand_in.answer = lambda call: refuse(call, 403, f"{TOKEN} is too weak")
    assert "It said: … is too weak" in posted(world, "forge-test").text
