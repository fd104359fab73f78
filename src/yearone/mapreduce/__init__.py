"""Jobs written as whole-batch steps, and the two tasks that every engine runs."""
