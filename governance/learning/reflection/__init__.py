"""Drafting improvements from what an agent has been through."""
