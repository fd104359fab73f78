-- The degrees that have a current year of their own: they closed, or their feed stalled.
-- Otherwise their last cohorts would seem to have had their time, and to have failed.
WITH years AS (
    SELECT degree, year, sum(used) AS used FROM grade_counts GROUP BY degree, year
),
latest AS (
    SELECT degree, max(year) AS latest_year
    FROM (FROM years QUALIFY NOT is_stray(used, max(used) OVER (PARTITION BY degree)))
    GROUP BY degree
)
SELECT degree, latest_year AS own_year
FROM latest, study_years
WHERE latest_year < current_year - 1
    AND degree NOT IN (SELECT degree FROM degrees WHERE successor <> '')
    -- The rule of 2017, which has no window, knows only one current year.
    AND getvariable('within_years') IS NOT NULL
