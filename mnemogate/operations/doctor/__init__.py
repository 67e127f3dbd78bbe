"""Finding what is wrong with an installation. It mends nothing, and never shows a secret."""
