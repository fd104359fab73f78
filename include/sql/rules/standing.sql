-- Job 1's facts, with what the rules make of them.

CREATE TEMP MACRO is_present_after(years, years_present) AS (years_present >> years) & 1 = 1;

CREATE TEMP MACRO standing(facts, degree_rules) AS TABLE
SELECT
    careers.*,
    needed,
    passed_in_window(subjects_so_far) AS subjects_passed,
    passed_in_window(credits_so_far) AS credits_passed,
    passes_first_year(unit, subjects_passed, credits_passed, needed) AS passed_first_year,
    entry_of(
        in_unit(unit, subjects_recognised, credits_recognised),
        in_unit(unit, subjects_in_cohort_year, credits_in_cohort_year),
        has_subject_enrolments,
        earliest_cohort < cohort,
        full_year
    ) AS entry,
    band_of(admission_grade) AS band,
    status_of(cohort, admission_grade IS NOT NULL, admission_year, entry, first_year, current_year) AS status,
    is_present_after(1, years_present) AS in_second_year,
    is_present_after(2, years_present) AS in_third_year,
    next_degree IS NOT NULL AS elsewhere,
    graduation_years[1] AS graduated_in
FROM query_table(facts) AS careers
JOIN query_table(degree_rules) USING (degree);
