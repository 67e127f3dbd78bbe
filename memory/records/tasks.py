from memory import embedder
from memory.jobs.registry import Service, job, routine
from memory.records import embedding


@routine("records.index", seconds=0.5)
def index() -> None:
    embedding.start_jobs()


@job(embedding.JOB, calls=lambda _: Service.INDEXING if embedder.is_outside() else None)
def embed(workspace_id: str) -> None:
    embedding.embed_some(workspace_id)
