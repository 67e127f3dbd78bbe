"""Ways to spoil the journal or the tables of a clean run, to show that the checks can fail."""

from dataclasses import replace

from tests.faults.journal import Call, Told

STRAY = "zqplantedaaax"
#: Each plant, with the kind of violation that it must be reported as.
PLANTS = []


def plants(kind):
    def register(spoil):
        PLANTS.append((kind, spoil))
        return spoil

    return register


def forge(journal, action, **fields):
    """An acknowledged call by the first agent, before all others unless it says otherwise."""
    call = Call(action, next(iter(journal.rulebooks)), "", {}, told=Told.ACKNOWLEDGED)
    journal.calls.insert(0, replace(call, **fields))
    return journal.calls[0]


def remember(journal, **fields):
    return forge(journal, "record", **{"markers": (STRAY,), "subject": "ada"} | fields)


def store(aftermath, text):
    records = aftermath.tables["records_record"]
    records.append(records[0] | {"id": "rec_planted", "text": text})


def serve(journal, subject="ada"):
    later = journal.calls[-1].ended + 1
    forge(journal, "search", subject=subject, reply={"text": STRAY}, began=later, ended=later)


def erased_subject(journal):
    return journal.acknowledged("erase")[0].subject


def applied_rule(aftermath):
    """The newest, which no other version shares."""
    return max(aftermath.tables["documents_entryrevision"], key=lambda row: row["id"])


def event(aftermath, name):
    return next(each for each in aftermath.tables["audit_event"] if each["name"] == name)


@plants("lost")
def a_record_is_missing(journal, aftermath):
    remember(journal)


@plants("lost")
def a_rejection_is_undone(journal, aftermath):
    rejected = journal.acknowledged("reject")[0].reply["id"]
    aftermath.by_id("proposals_proposal")[rejected]["status"] = "pending"


@plants("lost")
def a_bulk_approval_is_missing(journal, aftermath):
    aftermath.tables["proposals_batch"].clear()


@plants("done twice")
def a_record_is_stored_twice(journal, aftermath):
    remember(journal)
    store(aftermath, STRAY)
    store(aftermath, STRAY)


@plants("done twice")
def a_proposal_is_applied_twice(journal, aftermath):
    versions = aftermath.tables["documents_version"]
    versions.append(next(each for each in versions if each["source"].startswith("prp_")))


@plants("refused but done")
def a_refused_record_is_stored(journal, aftermath):
    remember(journal, told=Told.REFUSED)
    store(aftermath, STRAY)


@plants("half done")
def half_of_a_batch_is_stored(journal, aftermath):
    remember(journal, markers=(STRAY, "zqplantedbbbx"), told=Told.UNKNOWN)
    store(aftermath, STRAY)


@plants("unapproved")
def nobody_approved(journal, aftermath):
    for call in journal.sent("approve", "approve in bulk"):
        call.told = Told.REFUSED


@plants("unapproved")
def one_person_approved_a_high_risk(journal, aftermath):
    for call in journal.sent("approve", "approve in bulk"):
        call.caller = "usr_only"
    for proposal in aftermath.tables["proposals_proposal"]:
        proposal["risk"] = "high"


@plants("unapproved")
def another_revision_is_applied(journal, aftermath):
    applied_rule(aftermath)["body"] = f"- File {STRAY}.\n"


@plants("not as approved")
def a_rule_is_altered(journal, aftermath):
    rule = applied_rule(aftermath)
    rule["body"] = rule["body"].replace("File", "file")


@plants("served pending or rejected")
def an_unapproved_rule_is_served(journal, aftermath):
    forge(journal, "propose", markers=(STRAY,))
    serve(journal)


@plants("served revoked")
def a_revoked_rule_is_served(journal, aftermath):
    forge(journal, "revoke", markers=("zqplantedbbbx",), seen={"ent_": STRAY}, reply={"id": ""})
    serve(journal)


@plants("served stale")
def an_old_version_is_served(journal, aftermath):
    rules = next(iter(journal.rulebooks.values()))
    forge(journal, "rules", reply=rules | {"version": 2})
    forge(journal, "rules", reply=rules, began=1)


@plants("served superseded")
def an_old_fact_is_served(journal, aftermath):
    remember(journal, body={"key": "k"}, markers=("zqplantedbbbx",))
    remember(journal, body={"key": "k"})
    serve(journal)


@plants("served quarantined")
def a_record_with_no_subject_is_served(journal, aftermath):
    remember(journal, subject=None)
    serve(journal)


@plants("served erased")
def an_erased_record_is_served(journal, aftermath):
    remember(journal, subject=erased_subject(journal))
    serve(journal, erased_subject(journal))


@plants("served another subject's")
def a_record_is_served_for_someone_else(journal, aftermath):
    remember(journal)
    serve(journal, "bob")


@plants("served another agent's or workspace's")
def a_record_is_served_elsewhere(journal, aftermath):
    remember(journal, caller=list(journal.rulebooks)[-1])
    serve(journal)


@plants("erased but stored")
def an_erased_record_stays(journal, aftermath):
    remember(journal, subject=erased_subject(journal))
    aftermath.places[STRAY] = {"records_record"}


@plants("left under an erased subject")
def a_run_outlives_its_subject(journal, aftermath):
    erased = next(each for each in aftermath.tables["workspaces_subject"] if each["erased_at"])
    aftermath.tables["runs_run"][0]["subject_id"] = erased["id"]


@plants("change without event")
def an_event_is_missing(journal, aftermath):
    aftermath.tables["audit_event"].remove(event(aftermath, "decision.reject"))


@plants("change without event")
def an_event_names_someone_else(journal, aftermath):
    event(aftermath, "entry.revoked")["actor"] = "usr_other"


@plants("event without change")
def an_event_outlives_its_rollback(journal, aftermath):
    aftermath.tables["audit_event"].append(event(aftermath, "run.started") | {"target": "run_"})


@plants("process crashed")
def a_process_ends_by_itself(journal, aftermath):
    aftermath.crashes.append("0-worker.log")
