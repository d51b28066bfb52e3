"""Evaluating algorithms on a graph of stated trust, and describing it."""
