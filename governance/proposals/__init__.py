"""The gate: proposals, their checks and decisions, the merge queue, and the review pages."""
