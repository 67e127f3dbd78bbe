"""What agents remember: workspaces, documents, and the text tools under them."""
