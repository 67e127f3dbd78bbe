"""The judge: a model that reads a change as data, and says whom it could harm."""
