"""Gated memory: documents, their entries and versions. It knows nothing of proposals."""
