"""The oversight report: the changes of a period in plain words, for an auditor."""
