SELECT
    degree, cohort, entry, status,
    sum(COLUMNS('^(students|graded|graded_in_several_years)$'))::BIGINT
FROM student_degrees
GROUP BY ALL
