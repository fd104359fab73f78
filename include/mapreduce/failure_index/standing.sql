-- Band and status depend on facts about the whole input, so job 1 cannot assign them.
-- This job's map step and the warehouse both take them from here.

-- The arms of a CASE over the bands, from the highest down. A join is slower.
CREATE TEMP MACRO band_arms() AS list_reduce(
    [
        format(
            $$WHEN admission_grade >= getvariable('bands')[{0}].lower_bound
            THEN getvariable('bands')[{0}].band $$,
            position
        )
        FOR position IN range(len(getvariable('bands')), 0, -1)
    ],
    lambda arms, arm: arms || arm
);

CREATE TEMP MACRO with_standing(facts) AS TABLE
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
FROM query(format('SELECT *, CASE {} END AS band FROM "{}"', band_arms(), facts));
