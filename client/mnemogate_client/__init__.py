"""A client for Mnemogate."""
