"""Programs and checkouts that were made with a release, under its client and under today's."""

import json
from zipfile import ZipFile

import pytest

from tests.support.installation import CHECKOUT
from tests.upgrades import folders
from tests.upgrades.released_client import Python, kept_server, wheel_of

PROGRAM = """
import json, sys
import mnemogate_client
from mnemogate_client import Client, NotFound

subject = sys.argv[1]
with Client() as memory:
    memory.identify(subject, ["Cy Park"])
    with memory.run("Where is my parcel?", subject=subject) as run:
        note = run.remember("Prefers pickup points.", key="delivery", source="user")
        run.report(1.0, source="metric")
    proposal = memory.propose(
        subject, kind="rulebook", text="- Offer a pickup point.\\n", rationale="Asked for.",
        evidence=[note.id],
    )
    checked = memory.wait(proposal.id, until="checked", timeout=60)
    try:
        memory.document(subject)
    except NotFound as refusal:
        status = refusal.status
    print(json.dumps({
        "from": mnemogate_client.__file__,
        "system": run.system,
        "recalled": [each.text for each in memory.recall("pickup", subject=subject)],
        "statuses": [checked.status, status, memory.withdraw(proposal.id).status],
    }))
"""


@pytest.fixture(scope="module", params=folders.RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    with kept_server(release, tmp_path_factory.mktemp("upgraded")) as running:
        yield running


@pytest.fixture(params=["released", "current"])
def python(request, release, upgraded):
    server, keys = upgraded
    client = wheel_of(release) if request.param == "released" else CHECKOUT / "client"
    return Python(client, server, keys["agent"])


def test_a_program_written_against_the_release_works(python, request):
    subject = f"cust-{request.node.callspec.params['python']}"
    printed = json.loads(python.run("-c", PROGRAM, subject))
    assert printed["from"].startswith(str(python.client))
    assert "Greet the customer warmly." in printed["system"]
    assert printed["recalled"][0] == "Prefers pickup points."
    assert printed["statuses"] == ["pending", 404, "withdrawn"]


def test_a_checkout_with_the_releases_lock_file_works(python, release, tmp_path):
    def command(*arguments, status=0):
        return python.run("-m", "mnemogate_client", *arguments, "-C", tmp_path, status=status)

    with ZipFile(folders.KEPT / f"{release}.checkout.zip") as checkout:
        checkout.extractall(tmp_path)
    assert "rules.md: is version 3" in command("check")

    with (tmp_path / "rules.md").open("a") as rules:
        rules.write(f"\nSay thank you, as in {tmp_path.name}.\n")
    assert "rules.md differs" in command("check", status=1)
    # Only the lock file can tell an edit from a file that was never pulled.
    assert "is pending" in command("push", "-m", "Manners.")
    assert "with local edits" in command("pull")
