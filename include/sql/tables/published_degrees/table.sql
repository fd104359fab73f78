SELECT DISTINCT degree
FROM failure_index
SEMI JOIN nameable_degrees USING (degree)
ANTI JOIN withheld_degrees USING (degree)
