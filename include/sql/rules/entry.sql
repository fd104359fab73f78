-- The entry: how a student came to the degree. The first that holds is the one.
-- `recognised` and `load` are those of the cohort year.

CREATE TEMP MACRO entry_of(recognised, load, has_subject_enrolments, was_elsewhere, full_year) AS CASE
    WHEN recognised >= full_year / 2 THEN 'transfer'
    -- Without enrolments in subjects, few grades may as well mean that the student gave up.
    WHEN has_subject_enrolments AND load < 0.75 * full_year THEN 'part_time'
    WHEN was_elsewhere THEN 'moved'
    ELSE 'new'
END;

CREATE TEMP MACRO entry_in_words(entry, unit, full_year) AS CASE entry
    WHEN 'transfer' THEN format('half of a full year of {:g} {} or more was recognised in the cohort year.', full_year, unit)
    WHEN 'part_time' THEN format('the load in the cohort year was under three quarters of a full year of {:g} {}.', full_year, unit)
    WHEN 'moved' THEN 'the student has an earlier cohort in another degree.'
    ELSE 'not a transfer, not part-time, and in no degree before.'
END;
