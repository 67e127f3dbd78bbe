from django.urls import path

from governance.proposals.api import ci as ci_api
from governance.proposals.api import documents as document_api
from governance.proposals.api import endpoints as endpoint_api
from governance.proposals.api import proposals as proposal_api
from governance.proposals.api import queue as queue_api
from governance.proposals.pages import binary_files, bulk, edit, judge, queue, review, second_review

api = [
    path("ci/proposals", ci_api.UntestedView.as_view()),
    path("ci/proposals/<str:id>", ci_api.CandidateView.as_view()),
    path("ci/proposals/<str:id>/checks", ci_api.ChecksView.as_view()),
    path("proposals", proposal_api.ProposalsView.as_view()),
    path("proposals/approvals", queue_api.ApprovalsView.as_view()),
    path("proposals/approvals/<str:id>", queue_api.BatchView.as_view()),
    path("proposals/rejections", queue_api.RejectionsView.as_view()),
    path("proposals/<str:id>/assignee", queue_api.AssigneeView.as_view()),
    path("proposals/<str:id>/reopen", queue_api.ReopenView.as_view()),
    path("proposals/<str:id>", proposal_api.ProposalView.as_view()),
    path("proposals/<str:id>/diff", proposal_api.DiffView.as_view()),
    path("proposals/<str:id>/revisions", proposal_api.RevisionsView.as_view()),
    path("proposals/<str:id>/decisions", proposal_api.DecisionsView.as_view()),
    path("proposals/<str:id>/decisions/<str:decision>/lift", proposal_api.LiftView.as_view()),
    path("proposals/<str:id>/comments", proposal_api.CommentsView.as_view()),
    path("proposals/<str:id>/recheck", proposal_api.RecheckView.as_view()),
    path("proposals/<str:id>/withdraw", proposal_api.WithdrawView.as_view()),
    path("documents/<str:document>/rollback", document_api.RollbackView.as_view()),
    path("documents/<str:document>/attach", document_api.AttachView.as_view()),
    path("documents/<str:document>/detach", document_api.DetachView.as_view()),
    path("documents/<str:document>/retire", document_api.RetireView.as_view()),
    path("documents/<str:document>/revoke", document_api.RevokeView.as_view()),
    path("documents/<str:document>/lock", document_api.LockView.as_view()),
    path("endpoints", endpoint_api.EndpointsView.as_view()),
    path("endpoints/<str:use>", endpoint_api.EndpointView.as_view()),
    path("endpoints/<str:use>/try", endpoint_api.TryView.as_view()),
]

_PROPOSAL = "proposals/<str:proposal_id>"

pages = [
    path("", queue.queue, name="queue"),
    path("second-looks/<str:reread_id>", queue.reread, name="reread"),
    path("judge", judge.index, name="judge"),
    path("judge/save", judge.save, name="judge-save"),
    path("judge/remove", judge.remove, name="judge-remove"),
    path("judge/test", judge.measure, name="judge-test"),
    path("judge/cap", judge.cap, name="judge-cap"),
    path("waiting", queue.badge, name="queue-badge"),
    path("paused/<str:agent_id>/resume", queue.resume, name="queue-resume"),
    path("bulk/approve", bulk.approve, name="queue-approve"),
    path("bulk/reject", bulk.reject, name="queue-reject"),
    path("bulk/<str:batch_id>", bulk.batch, name="proposal-batch"),
    path("second-reviews/<str:review_id>", second_review.second_review, name="queue-second-review"),
    path(f"{_PROPOSAL}/assign", review.assign_proposal, name="proposal-assign"),
    path(f"{_PROPOSAL}/reopen", review.reopen_proposal, name="proposal-reopen"),
    path(_PROPOSAL, review.review, name="proposal"),
    path(f"{_PROPOSAL}/poll", review.poll, name="proposal-poll"),
    path(f"{_PROPOSAL}/decide", review.decide_proposal, name="proposal-decide"),
    path(f"{_PROPOSAL}/comment", review.comment, name="proposal-comment"),
    path(f"{_PROPOSAL}/lift", review.lift, name="proposal-lift"),
    path(f"{_PROPOSAL}/recheck", review.recheck_proposal, name="proposal-recheck"),
    path(f"{_PROPOSAL}/withdraw", review.withdraw_proposal, name="proposal-withdraw"),
    path(f"{_PROPOSAL}/files/<str:revision_id>", binary_files.file, name="proposal-file"),
    path(f"{_PROPOSAL}/edit", edit.correct, name="proposal-edit"),
]
