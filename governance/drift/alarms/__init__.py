"""What an owner is told: when it holds, and raising, acknowledging and clearing it."""
