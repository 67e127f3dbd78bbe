"""Background work. The database holds what is to be done; Celery's broker only carries ids."""
