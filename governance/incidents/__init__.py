"""Finding all that one bad source reached, and undoing it."""
