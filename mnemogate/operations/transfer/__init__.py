"""One workspace as one file, which any installation on either database can take in."""
