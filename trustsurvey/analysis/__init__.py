"""Comparing scores with what participants said."""
