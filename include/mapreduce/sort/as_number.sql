-- With a decimal point or comma. Anything else is NULL, and goes last.
SELECT try_cast(replace(text::VARCHAR, ',', '.') AS DOUBLE) AS number FROM texts
