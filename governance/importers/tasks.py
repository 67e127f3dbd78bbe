from governance.importers.actions import records
from memory.jobs.registry import job

job("importers.write", give_up=records.abandon)(records.write_waiting)
