-- Band and status depend on facts about the whole input, so job 1 cannot assign them.
-- This job's map step and the warehouse both take them from here.

CREATE TEMP MACRO with_status(facts) AS TABLE
SELECT
    *,
    CASE
        WHEN admission_grade IS NULL THEN 'no_admission'
        WHEN cohort < getvariable('first_year') THEN 'started_before_data'
        WHEN cohort = getvariable('first_year')
            AND (admission_year IS NULL OR admission_year < getvariable('first_year') - 1)
            THEN 'started_before_data'
        WHEN cohort + coalesce(getvariable('within_years'), getvariable('min_years'))
            > getvariable('current_year') THEN 'in_progress'
        ELSE 'counted'
    END AS status
FROM query_table(facts);

CREATE TEMP MACRO with_standing(facts) AS TABLE
WITH bands AS (
    SELECT band, lower_bound, lead(lower_bound, 1, 'infinity') OVER (ORDER BY lower_bound) AS upper_bound
    FROM (SELECT unnest(getvariable('bands'), recursive := true))
),
-- Grades repeat, so each is placed in its band once.
banded AS (
    SELECT admission_grade, band
    FROM (SELECT DISTINCT admission_grade FROM query_table(facts))
    JOIN bands ON admission_grade >= lower_bound AND admission_grade < upper_bound
)
FROM with_status(facts)
LEFT JOIN banded USING (admission_grade);
