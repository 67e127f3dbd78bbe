"""Ungated memory: episodes, facts, summaries and relations, and searching them."""
