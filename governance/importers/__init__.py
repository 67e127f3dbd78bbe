"""Bringing in the memory that other stores exported."""
