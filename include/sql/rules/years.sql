-- Years with under 1% of the busiest year's rows are strays, and move neither end.
WITH years AS (
    SELECT year, sum(used) AS used FROM grade_counts GROUP BY year
)
SELECT
    min(year) AS first_year,
    max(year) AS last_year,
    coalesce(getvariable('current_year'), last_year) AS current_year
FROM years
WHERE used * 100 >= (SELECT max(used) FROM years)
