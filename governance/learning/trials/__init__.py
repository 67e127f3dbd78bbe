"""Trying an approved change on a share of subjects first."""
