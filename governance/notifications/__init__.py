"""Telling people and programs, by e-mail, chat and webhook."""
