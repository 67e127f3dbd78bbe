"""`mnemogate apply`: making an installation match a file."""
