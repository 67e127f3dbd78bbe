"""Ratios measured within one run. docs/explanation/measurements.md has the figures.

To add one, write a module whose ``measure`` yields Comparisons, and name it in ``__main__.py``.
"""
