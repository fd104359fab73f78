SELECT
    degree,
    subject,
    year,
    if(has_own_years, sum(COLUMNS('^(enrolled|presented|passed)$'))::BIGINT, NULL),
    if(has_own_years, max(highest_mark), NULL) AS highest_mark
FROM subject_years, own_years
GROUP BY degree, subject, year, has_own_years
HAVING sum(subject_years.enrolled) > 0
ORDER BY degree, subject, year
