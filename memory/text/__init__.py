"""Tokens, diffs, drift, embeddings and detectors. No Django."""
