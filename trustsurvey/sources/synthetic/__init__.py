"""A seeded, made-up population with the size and rates of the thesis's study."""
