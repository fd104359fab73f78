-- The status: whether a student is counted. The first that holds is the one.

CREATE TEMP MACRO status_of(cohort, is_admitted, admission_year, entry, first_year, current_year) AS CASE
    WHEN NOT is_admitted THEN 'no_admission'
    WHEN cohort < first_year THEN 'started_before_data'
    -- In the first year everybody looks new, unless their admission shows that they are.
    WHEN cohort = first_year AND (admission_year IS NULL OR admission_year < first_year - 1)
        THEN 'started_before_data'
    WHEN cohort + years_allowed() > current_year THEN 'in_progress'
    WHEN list_contains(getvariable('leave_out')::VARCHAR[], entry) THEN 'left_out'
    ELSE 'counted'
END;

CREATE TEMP MACRO status_in_words(status, cohort, entry, first_year, current_year) AS CASE status
    WHEN 'no_admission' THEN 'there is no used admission, so the student is not counted.'
    WHEN 'started_before_data' THEN format(
        'the data starts in {}, and nothing shows that the student did not start earlier. Not counted.',
        first_year
    )
    WHEN 'in_progress' THEN format(
        '{} + {} is past the current year, {}. Not counted yet.',
        cohort, years_allowed(), current_year
    )
    WHEN 'left_out' THEN format('study.leave_out has {}, so the student is not counted.', entry)
    ELSE format(
        'the start is in the data, and {} + {} is not past the current year, {}.',
        cohort, years_allowed(), current_year
    )
END;
