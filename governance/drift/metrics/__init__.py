"""Figures for other monitoring systems. They carry ids and numbers, never memory."""
