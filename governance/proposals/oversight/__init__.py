"""Keeping reviewers alert and agents in check: drills, second reviews, rereads and pauses."""
