from memory.jobs.registry import job, routine
from memory.records import embedding


@routine("records.index", seconds=0.5)
def index() -> None:
    embedding.start_jobs()


@job(embedding.JOB)
def embed(workspace_id: str) -> None:
    embedding.embed_some(workspace_id)
