"""The audit log and the personal-data registry. Depends on nothing else in the project."""
