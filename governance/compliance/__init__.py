"""Answering for what is remembered: the activity page."""
