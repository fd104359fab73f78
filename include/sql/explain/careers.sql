SELECT
    degree,
    degree_name,
    successor,
    cohort,
    status,
    passed_first_year,
    band,
    pass_in_words(cohort, subjects_passed, passed_first_year) AS about_passing,
    band_in_words(admission_grade, band) AS about_band,
    status_in_words(status, cohort) AS about_status
FROM student_degrees
LEFT JOIN degrees USING (degree)
WHERE student = $student
ORDER BY cohort, degree
