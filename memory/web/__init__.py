"""What all pages and API routes share, whoever is asking."""
