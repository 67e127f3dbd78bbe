from governance.forges import reporting
from governance.proposals.models import REPORT_JOB
from memory.jobs.registry import job


@job(REPORT_JOB, is_long=lambda pull_request_id: bool(reporting.forge_of(pull_request_id)))
def report(pull_request_id: str) -> None:
    reporting.report(pull_request_id)
