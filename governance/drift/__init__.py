"""Metrics, credit, alarms and dashboards."""
