"""From a new workspace to its first approval."""
