-- The rejects that count against a source or a degree. A row of the current year that has no code
-- is only waiting for its grade. So is one with no code and no date, if its date gives its year.
FROM job1_rejects
WHERE NOT (reason = 'missing_code' AND (year IS NULL OR coalesce(year >= getvariable('current_year'), false)))
