"""The manual, and what writes its generated pages and pictures."""
