"""Readers and writers of documents and their files. No Django."""
