"""Mastodon, and the servers that offer its API."""
