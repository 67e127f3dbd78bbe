"""Reads entries as rules, for the verifiers that care what a text demands."""
