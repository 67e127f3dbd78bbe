"""The browser fixtures must notice what goes wrong, and leave no trace in later tests."""

from tests.support.installation import wait_for
from tests.support.world import RULES


def test_a_person_signs_in_and_sees_their_workspace(server, page):
    team = server.team()
    team.document(team.agent(), text=RULES)
    team.person("reviewer").sign_in(page)
    assert page.url.startswith(team.url)


def test_an_inline_script_counts_as_an_error(server, page, console_errors):
    page.goto(f"{server.url}/sign-in")
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: '1'}))"
    )
    wait_for(lambda: page.title() and "CSP violation" in str(console_errors), "the report")
    console_errors.clear()


def test_axe_finds_an_unnamed_button_with_the_csp_on(server, page, axe):
    assert "content-security-policy" in page.goto(f"{server.url}/sign-in").all_headers()
    assert axe(page) == []
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    [violation] = axe(page)
    assert violation.startswith("button-name (critical)")


def test_the_orm_still_works_after_a_browser_test(world):
    assert world.agent.read("/documents")["results"] == []
