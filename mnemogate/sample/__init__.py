"""A made-up workspace for a first look. It is built through the real actions and verifiers."""
