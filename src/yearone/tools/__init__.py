"""What the commands do besides a run."""
