"""What each dashboard shows, as plain values."""
