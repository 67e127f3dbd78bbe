"""How much memory an agent needs."""
