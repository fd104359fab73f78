-- In the first year of the data everybody looks new, so that year is left out.
SELECT
    degree,
    subject,
    sum(entrants)::BIGINT AS entrants,
    sum(entrants - entrants_passed)::BIGINT AS not_passed
FROM subject_years, own_years
WHERE year > getvariable('first_year') AND has_own_years
GROUP BY degree, subject
