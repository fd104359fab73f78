-- The rejects that count against a source or a degree. A row of the current year that has no code
-- is only waiting for its grade. So is one with no code and no date, if its date gives its year.
FROM job1_rejects
WHERE NOT (reason = 'missing_code' AND (year IS NULL OR coalesce(year >= getvariable('current_year'), false)))
    -- A wrong scale has its own remedy, and to allow more rejects would drop the best students.
    AND NOT (reason = 'out_of_scale' AND (SELECT is_wrong FROM wrong_scale) AND (file, line) IN (FROM above_scale))
