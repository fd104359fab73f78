-- Job 1's facts, with what the rules make of them.

CREATE TEMP MACRO standing(facts) AS TABLE
SELECT
    *,
    passed_in_window(subjects_so_far) AS subjects_passed,
    passes_first_year(subjects_passed) AS passed_first_year,
    band_of(admission_grade) AS band,
    status_of(cohort, admission_grade, admission_year) AS status,
    list_contains(years_present, cohort + 1) AS in_second_year,
    list_contains(years_present, cohort + 2) AS in_third_year,
    len(next_degrees) > 0 AS elsewhere,
    graduation_years[1] AS graduated_in
FROM query_table(facts);
