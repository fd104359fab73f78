-- Students by subject, whole year and credits.
SELECT
    degree,
    subject,
    year,
    as_written(credits) AS credits,
    sum(COLUMNS('^(enrolled|presented|passed|entrants|entrants_passed|admitted)$'))::BIGINT,
    as_written(max(highest_mark)) AS highest_mark
FROM job1_subject_years
JOIN degree_rules USING (degree)
WHERE is_whole(year, current_year)
GROUP BY degree, subject, year, job1_subject_years.credits
