-- Each degree's full year, and what is needed in it to pass first year.
WITH unit AS (
    SELECT
        if(count(credits) > 0 AND getvariable('subjects_to_pass') IS NULL, 'credits', 'subjects') AS unit,
        if(unit = 'credits', 60, 10) AS standard_year
    FROM loads
),
years AS (
    SELECT degree, first_year, coalesce(own_year, current_year) AS current_year
    FROM (SELECT DISTINCT degree FROM loads) LEFT JOIN current_years USING (degree), study_years
),
-- The students who are counted or left out, whatever their entry.
judged AS (
    SELECT degree, in_unit(unit, subjects, credits) AS load, sum(students) AS students
    FROM loads JOIN years USING (degree), unit
    WHERE status_of(cohort, is_admitted, admission_year, 'new', first_year, current_year) = 'counted'
    GROUP BY ALL
),
-- The usual load is the greatest that at least a quarter of them reach.
usual AS (
    SELECT degree, max(load) AS usual_load
    FROM (
        FROM judged
        QUALIFY 4 * sum(students) OVER (PARTITION BY degree ORDER BY load DESC)
            >= sum(students) OVER (PARTITION BY degree)
    )
    GROUP BY degree
),
own AS (
    SELECT unnest(getvariable('to_pass')::STRUCT(degree VARCHAR, needed DOUBLE)[], recursive := true)
)
SELECT
    degree,
    unit,
    usual_load,
    -- With a load of 0 everybody would pass. It only shows that the subjects were not exported.
    least(standard_year, nullif(usual_load, 0)) AS full_year,
    coalesce(own.needed, getvariable('subjects_to_pass'), getvariable('credits_to_pass'), full_year) AS needed,
    CASE
        WHEN own.needed IS NOT NULL THEN 'to_pass'
        WHEN getvariable('subjects_to_pass') IS NOT NULL THEN 'subjects_to_pass'
        WHEN getvariable('credits_to_pass') IS NOT NULL THEN 'credits_to_pass'
        WHEN full_year < standard_year THEN 'usual_load'
        ELSE 'standard_year'
    END AS needed_from,
    first_year,
    current_year
FROM years LEFT JOIN usual USING (degree) LEFT JOIN own USING (degree), unit
