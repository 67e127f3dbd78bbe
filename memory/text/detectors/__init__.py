"""Finding credentials, personal data, orders and hidden characters in a text."""
