-- How much data this run had. Each release keeps these, for the next run to be measured against.
SELECT 'source' AS kind, source AS item, NULL::INTEGER AS year, used AS amount,
    'used rows of ' || source AS label
FROM source_totals
UNION ALL
SELECT 'degree_year', degree, year, sum(used)::BIGINT,
    format('grade rows of {} in {}', if(degree IN (FROM nameable_degrees), degree, 'a small degree'), year)
FROM job1_grade_counts
GROUP BY degree, year
UNION ALL
SELECT 'matched', NULL, NULL, coalesce(sum(students), 0)::BIGINT, 'student records with an admission'
FROM job2_statuses
WHERE status <> 'no_admission'
