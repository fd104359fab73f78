-- The first and the current year, unless the settings give them. The clock plays no part.
WITH years AS (
    SELECT year, sum(used) AS used FROM grade_counts GROUP BY year
)
SELECT
    coalesce(getvariable('first_year'), min(year)) AS first_year,
    max(year) AS last_year,
    coalesce(getvariable('current_year'), last_year) AS current_year
FROM years
WHERE NOT is_stray(used, (SELECT max(used) FROM years))
