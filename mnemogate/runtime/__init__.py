"""The processes that serve requests and run jobs."""
