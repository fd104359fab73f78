-- Job 1's facts, with what the rules make of them.

CREATE TEMP MACRO is_present_after(years, years_present) AS (years_present >> years) & 1 = 1;

CREATE TEMP MACRO standing(facts) AS TABLE
SELECT
    *,
    passed_in_window(subjects_so_far) AS subjects_passed,
    passes_first_year(subjects_passed) AS passed_first_year,
    band_of(admission_grade) AS band,
    status_of(cohort, admission_grade, admission_year) AS status,
    is_present_after(1, years_present) AS in_second_year,
    is_present_after(2, years_present) AS in_third_year,
    next_degree IS NOT NULL AS elsewhere,
    graduation_years[1] AS graduated_in
FROM query_table(facts);
