"""Answering for what is remembered: subject requests, erasure, retention and the audit pages."""
