"""Governing the files of a checkout: its manifest, its pull requests and its forge."""
