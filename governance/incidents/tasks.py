from governance.incidents import containment
from memory.jobs.registry import job


@job(containment.JOB)
def carry_out(incident_id: str) -> None:
    containment.carry_out(incident_id)
