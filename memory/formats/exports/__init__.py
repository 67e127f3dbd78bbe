"""Readers for what other memory tools export. ``reading`` tells the formats apart."""
