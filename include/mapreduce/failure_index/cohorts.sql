-- Everyone whose start was seen. Without an admission, that is not known in the first year.
SELECT
    degree, band, cohort, status = 'counted' AS is_counted, years_to_graduate,
    sum(COLUMNS('^(students|failed|retained|dropped_out|switched)$'))::BIGINT
FROM student_degrees
WHERE status <> 'started_before_data'
    AND NOT (status = 'no_admission' AND cohort <= (SELECT first_year FROM study_years))
GROUP BY ALL
