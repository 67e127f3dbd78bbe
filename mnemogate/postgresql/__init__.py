"""Django's PostgreSQL backend, but quick to recover from a restart of the server."""
