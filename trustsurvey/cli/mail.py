"""Commands on mail."""
