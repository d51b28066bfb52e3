"""Studies of trust between friends."""
