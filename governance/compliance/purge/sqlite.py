from django.db.backends.utils import CursorWrapper

from governance.compliance.purge.open_readers import StillInUse, comes_true


def rewrite(cursor: CursorWrapper) -> None:
    # VACUUM builds a whole copy, which should not be in memory. It holds only what is left.
    cursor.execute("PRAGMA temp_store=FILE")
    try:
        cursor.execute("VACUUM")
    finally:
        cursor.execute("PRAGMA temp_store=MEMORY")
    # With a reader open, this reports that it is busy rather than raising.
    if not comes_true(lambda: cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0):
        raise StillInUse
