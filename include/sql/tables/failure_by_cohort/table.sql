SELECT
    degree,
    cohort,
    sum(students)::BIGINT AS students,
    sum(failed)::BIGINT AS failed,
    (getvariable('current_year') - cohort)::INTEGER AS years_observed
FROM job2_cohorts
WHERE is_counted
GROUP BY degree, cohort
ORDER BY degree, cohort
