-- All that it takes to find a degree's usual load, once the whole input's years are known.
SELECT
    degree,
    cohort,
    admission_grade IS NOT NULL AS is_admitted,
    admission_year,
    subjects_in_cohort_year AS subjects,
    credits_in_cohort_year AS credits,
    count() AS students
FROM facts
GROUP BY ALL
