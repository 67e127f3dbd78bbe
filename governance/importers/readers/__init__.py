"""Readers for what other memory tools export. ``detect_format`` tells the formats apart."""
