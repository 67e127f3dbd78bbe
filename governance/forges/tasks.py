from governance.proposals.models import REPORT_JOB
from memory.jobs.registry import job


@job(REPORT_JOB)
def report(pull_request_id: str) -> None:
    pass
