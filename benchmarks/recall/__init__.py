"""Records and search, on the LoCoMo conversations in MNEMOGATE_CORPUS."""
