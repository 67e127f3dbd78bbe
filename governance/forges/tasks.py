from governance.forges import reporting
from governance.proposals.models import REPORT_JOB
from memory.jobs.registry import Service, job


@job(REPORT_JOB, calls=lambda id: Service.FORGE if reporting.forge_of(id) else None)
def report(pull_request_id: str) -> None:
    reporting.report(pull_request_id)
