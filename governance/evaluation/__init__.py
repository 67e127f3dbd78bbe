"""Golden sets, replay, the judge, and the endpoints and keys that they need."""
