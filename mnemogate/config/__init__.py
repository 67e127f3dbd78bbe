"""Reading and checking what the environment says, for the settings."""
