from memory.jobs.registry import routine
from memory.runs.actions.working_state import end_idle_runs


@routine("runs.end_idle", seconds=300)
def end_idle() -> None:
    end_idle_runs()
