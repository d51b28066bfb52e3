"""Predicting ratings and recommending items, with the help of trust."""
