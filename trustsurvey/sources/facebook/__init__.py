"""Facebook's Graph API."""
