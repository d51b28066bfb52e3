"""Trust algorithms: pure functions on arrays and sparse matrices."""
