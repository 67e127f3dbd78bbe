"""Finding where a text mentions someone, however it writes their name, address or number."""
