"""Ratios measured within one run against the real server. docs/benchmarks.md has the figures."""
