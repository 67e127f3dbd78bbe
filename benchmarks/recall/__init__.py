"""Records and search, mostly on the LoCoMo conversations in MNEMOGATE_CORPUS."""
