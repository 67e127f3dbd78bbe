"""The gate and the oversight around it."""
