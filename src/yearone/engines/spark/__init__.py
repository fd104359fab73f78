"""The Spark engine: its session, and what runs in an executor."""
