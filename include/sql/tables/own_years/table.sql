-- In some exports a grade row's year is the student's year of entry. Then nearly nobody who has
-- had the time has grades in two years. With under ten such students there is no telling.
SELECT
    if(sum(graded) >= 10, sum(graded_in_several_years) / sum(graded), NULL) AS share,
    coalesce(share >= 0.05, true) AS has_own_years
FROM job2_statuses
WHERE cohort < getvariable('current_year')
    -- The current year may have no grades yet.
    AND cohort < greatest(getvariable('current_year') - 1, getvariable('last_year'))
