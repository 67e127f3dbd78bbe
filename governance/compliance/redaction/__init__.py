"""Taking chosen words out of one text and its copies."""
