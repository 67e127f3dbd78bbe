"""Verifying the audit log, and live documents against it."""
