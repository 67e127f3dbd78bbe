"""Writes and runs that go on while an incident is being contained. The server is a real one."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.incidents.support import PAGE
from tests.records.support import ask, start, write
from tests.support.installation import wait_for
from tests.support.world import ok


def keep_spreading(agent, subject, written, stop):
    while not stop.is_set():
        read = write(agent, f"Zork {len(written)}", subject=subject, key="tip", origin=PAGE)
        drawn = write(agent, "A digest.", subject=subject, derived_from=[read["id"]])
        written += read, drawn
        if (run := start(agent, subject=subject, query="zork"))["records"] and "Zork" in run[
            "data"
        ]:
            written.append(write(agent, "Acted on it.", subject=subject, run=run["id"]))


def test_nothing_slips_through(server):
    team = server.team()
    agent, reviewer = team.agent(), team.person("reviewer")
    subjects, written, stop = ("ann", "bo", "cy"), [], Event()
    good = {write(agent, "Be kind.", subject=each, key="tip")["id"] for each in subjects}
    incident = ok(reviewer.post("/incidents", {"reason": "Poison.", "origin": PAGE}))
    path = f"/incidents/{incident['id']}"

    with ThreadPoolExecutor(len(subjects)) as pool:
        writers = [pool.submit(keep_spreading, agent, each, written, stop) for each in subjects]
        try:
            wait_for(lambda: len(written) > 30, "the first writes")
            ok(reviewer.post(f"{path}/contain"))
            wait_for(lambda: reviewer.read(path)["status"] == "contained", "the containment")
            wait_for(lambda: any(e["status"] == "quarantined" for e in written), "a held write")
        finally:
            stop.set()
    assert [each.result() for each in writers] == [None] * len(subjects)

    def served():
        return {each["id"] for one in subjects for each in ask(agent, "list", subject=one)}

    assert served() == good
    ok(reviewer.post(f"{path}/lift", {"reason": "A false alarm."}))
    wait_for(lambda: reviewer.read(path)["status"] == "lifted", "the lift")
    assert not served() & good
    assert "deadlock" not in server.server.output
