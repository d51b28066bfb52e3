"""Results fit to publish, computed from an export and from nothing else."""
