"""The judge's prompt, tried on a model that cannot be called from here."""
