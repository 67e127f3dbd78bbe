"""Which verifiers a revision needs, what they are given, and running them."""
