SELECT
    *,
    pass_in_words(cohort, unit, subjects_passed, credits_passed, passed_first_year) AS about_passing,
    entry_in_words(entry, unit, full_year) AS about_entry,
    band_in_words(admission_grade, band) AS about_band,
    status_in_words(status, cohort, entry, first_year, current_year) AS about_status
FROM student_degrees
JOIN (SELECT * EXCLUDE (needed) FROM degree_rules) USING (degree)
LEFT JOIN degrees USING (degree)
CROSS JOIN (SELECT first_year FROM release)
WHERE student = $student
ORDER BY cohort, degree
