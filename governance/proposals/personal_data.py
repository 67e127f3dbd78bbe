from audit.registry import declare
from governance.proposals import models

declare(
    models.Proposal,
    workspace="workspace",
    subject="subject",
    nothing="id workspace purpose document kind subject recipient proposer agent current status "
    "risk repeats group yields_to assignee is_drill expires_at applied_version "
    "restores authors pull_request awaits_merge created_at status_since",
    text="detail",
    name="name",
    derived="fingerprint",
)
declare(
    models.Revision,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal number author base_version evidence counts encoding trial is_reissue "
    "created_at",
    text="rationale",
    name="path moved_from",
    derived="digest_key digest",
)
declare(
    models.PullRequest,
    workspace="workspace",
    nothing="id workspace agent key commit wanted refused updated_at",
    text="url branch author",
)
declare(
    models.StoredChange,
    workspace="revision__proposal__workspace",
    subject="revision__proposal__subject",
    nothing="id revision position op entry base anchor entry_revision before after encoding "
    "executable",
    text="body",
    name="path",
    bytes="blob",
)
declare(
    models.Check,
    workspace="revision__proposal__workspace",
    nothing="id revision verifier status context",
    text="detail",
    copy="figures",
)
declare(
    models.Posting,
    workspace="posted_as__revision__proposal__workspace",
    nothing="id posted_as key created_at",
    text="summary url",
)
declare(
    models.ReplayResult,
    workspace="agent__workspace",
    subject="subject",
    nothing="id run_by part agent subject episode is_withheld",
    text="input",
)
declare(
    models.Attempt,
    workspace="result__agent__workspace",
    subject="result__subject",
    nothing="id result is_candidate passed milliseconds violations",
    text="output writes faults",
)
declare(
    models.Judgement,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal answer",
    text="refusal",
    derived="key",
)
declare(
    models.Remark,
    workspace="judgement__proposal__workspace",
    subject="judgement__proposal__subject",
    nothing="id judgement change",
    text="quote consequence",
)
declare(
    models.Finding,
    workspace="found_by__revision__proposal__workspace",
    nothing="id found_by key severity code entry related start end risk",
    text="message",
)
declare(
    models.Waiver,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal finding reviewer created_at",
    text="reason",
)
declare(
    models.Decision,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal revision reviewer verdict created_at ended_at",
    text="reason",
)
declare(
    models.Comment,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal author entry created_at",
    text="text",
)
declare(
    models.Reread,
    workspace="entry__document__workspace",
    nothing="id entry why created_at closed_at",
)
declare(models.RepeatEvidence, workspace="proposal__workspace", nothing="id proposal record")
declare(
    models.Visit,
    workspace="proposal__workspace",
    nothing="id proposal person revision earlier saw_outcome",
)
declare(
    models.Batch,
    workspace="workspace",
    nothing="id workspace reviewer via correlation approved status culprit created_at",
    text="detail",
)
declare(
    models.SecondReview,
    workspace="proposal__workspace",
    subject="proposal__subject",
    nothing="id proposal was_approved reviewer agrees created_at decided_at",
    text="reason",
)
declare(
    models.Drill,
    workspace="proposal__workspace",
    nothing="id proposal trick reviewer caught decided_at",
)
declare(
    models.Pause, workspace="agent__workspace", nothing="id agent recent usual since resumed_at"
)
