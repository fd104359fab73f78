"""What every layer needs, and that knows nothing of students or jobs."""
