"""The dashboards, alarms and the scoring of runs, in the browser."""
