"""Closing the loop. Nothing here gets past the gate, or touches policy."""
