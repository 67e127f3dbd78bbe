"""Runs: what an agent was served for one piece of work, its working state, and how it went."""
