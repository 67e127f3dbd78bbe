"""Legal holds, which stop a person's data from being erased, redacted or aged out."""
