"""Mail as a source of interactions."""
