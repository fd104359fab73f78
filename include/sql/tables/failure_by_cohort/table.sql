SELECT
    degree,
    cohort,
    sum(students)::BIGINT AS students,
    sum(failed)::BIGINT AS failed,
    current_year - cohort AS years_observed
FROM job2_cohorts
JOIN degree_rules USING (degree)
WHERE is_counted
GROUP BY degree, cohort, current_year
ORDER BY degree, cohort
