"""Verifiers, one module each: plain data in, findings out. No ORM."""
