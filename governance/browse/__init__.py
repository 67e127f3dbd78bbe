"""The pages of documents, versions, runs and policy. They name approvers, so they are up here."""
