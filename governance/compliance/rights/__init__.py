"""A subject's rights: finding their data, and exporting, correcting, restricting or erasing it."""
