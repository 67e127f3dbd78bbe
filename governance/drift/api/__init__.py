"""Routes for drift, credit, alarms and metrics."""
