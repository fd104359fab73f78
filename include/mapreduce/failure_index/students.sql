SELECT
    student,
    degree,
    cohort,
    admission_grade,
    band,
    subjects_passed,
    credits_passed,
    needed,
    passed_first_year,
    entry,
    nullif(route, '') AS route,
    status,
    graded_years,
    graduated_in - cohort + 1 AS years_to_graduate,
    in_second_year OR coalesce(years_to_graduate <= 2, false) AS is_retained,
    NOT (in_second_year OR in_third_year OR coalesce(years_to_graduate <= 3, false)) AS has_left,
    elsewhere
FROM standing('facts', 'degree_rules')
