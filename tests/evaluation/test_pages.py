import re

from django.core.files.uploadedfile import SimpleUploadedFile

from governance.evaluation.models import Case
from memory.documents.actions import limit_reviewer
from memory.text.detectors import credentials
from tests.evaluation.support import case, completion, example_agent, set_up
from tests.support.tables import holding, nothing_stored


def test_only_admins_see_or_set_endpoints_and_keys(world, serve):
    server = set_up(world, "runner", serve(example_agent))
    browser, form = world.reviewer.browser, {"url": server.url, "check": "tests"}
    with nothing_stored():
        assert browser.get(world.url("endpoints")).status_code == 403
        for name in ("endpoint-save", "endpoint-try", "endpoint-remove", "check-key-revoke"):
            assert browser.post(world.url(name, "runner"), form).status_code == 403
        assert browser.post(world.url("check-key"), form).status_code == 403
    assert not server.calls


def test_a_signing_secret_is_shown_once_and_stored_encrypted(world, serve):
    browser, form = world.admin.browser, {"url": serve(example_agent).url}
    [secret] = re.findall(
        r"whsec_[^<]+", browser.post(world.url("endpoint-save", "runner"), form).text
    )
    assert "whsec_" not in browser.post(world.url("endpoint-save", "runner"), form).text
    assert "whsec_" not in browser.get(world.url("endpoints")).text
    assert not holding(secret)
    assert credentials.find(secret)
    assert "as it should" in browser.post(world.url("endpoint-try", "runner")).text


def test_a_key_is_kept_for_its_host_and_never_follows_to_another(world, serve, caplog):
    here, there = (serve(lambda call: completion("Hello.")) for _ in range(2))
    browser = world.admin.browser
    for form in ({"url": here.url, "key": "hush-1"}, {"url": here.url + "/v1"}, {"url": there.url}):
        saved = browser.post(world.url("endpoint-save", "judge"), form | {"model": "small"})
        tried = browser.post(world.url("endpoint-try", "judge"))
        assert "does not fit the schema" in tried.text
        assert "hush-1" not in saved.text + tried.text + caplog.text
    sent = [call.headers["Authorization"] for call in here.calls + there.calls]
    assert sent == ["Bearer hush-1", "Bearer hush-1", None]


def test_editing_and_importing_cases(world):
    browser, agent = world.reviewer.browser, world.agent.holder.id

    def upload(text):
        file = SimpleUploadedFile("cases.csv", text.encode())
        return browser.post(world.url("agent-cases-import", agent), {"file": file}, follow=True)

    new = world.url("agent-case-new", agent)
    assert "expects nothing" in browser.post(new, {"input": "Hi"}).text
    browser.post(new, {"input": "<b>Hi</b>", "must_say": "hello\r\n\r\n you ", "held_out": "on"})
    made = Case.objects.get()
    assert (made.must_say, made.held_out) == ("hello\nyou", True)
    assert "&lt;b&gt;Hi" in browser.get(world.url("agent-case", agent, made.id)).text

    page = upload("input,must_say,notes\n<b>Hi</b>,hey,a\nBye,bye,b\n").text
    assert "Added 1 and replaced 1. These fields were not used: notes." in page
    assert "2 cases, 1 held out" in page
    with nothing_stored():
        assert "Line 3 has the same input as line 2" in upload("input,must_say\nA,b\nA,c\n").text
    found = browser.get(world.url("agent-cases", agent), {"q": "bye", "part": "held-out"})
    assert "No case matches" in found.text
    browser.post(world.url("agent-case-remove", agent, made.id))
    assert Case.objects.get().input == "Bye"


def test_who_may_read_and_change_cases(world, elsewhere):
    made, agent = case(world, "Hi", must_say="hello"), world.agent.holder.id
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    form = {"input": "Hi", "must_say": "anything"}
    for place, who, read, write in [
        (world, world.viewer, 200, 403),
        (world, world.colleague, 403, 403),
        (elsewhere, elsewhere.admin, 404, 404),
    ]:
        url = place.url("agent-case", agent, made.id)
        assert who.browser.get(place.url("agent-cases", agent)).status_code == read
        assert who.browser.get(url).status_code == read
        assert who.browser.post(url, form).status_code == write
        assert who.browser.post(f"{url}/remove").status_code == write
