WITH counts AS (
    SELECT
        degree,
        cohort,
        years,
        sum(COLUMNS('^(students|retained|dropped_out|switched)$'))::BIGINT,
        sum(if(years_to_graduate <= years, students, 0))::BIGINT AS on_time,
        sum(if(years_to_graduate <= years + 1, students, 0))::BIGINT AS within_one_more
    FROM job2_cohorts
    LEFT JOIN plans USING (degree)
    WHERE is_whole(cohort)
    GROUP BY degree, cohort, years
)
SELECT
    degree,
    cohort,
    students,
    if(has_own_years AND is_whole(cohort + 1), retained, NULL) AS retained,
    if(has_own_years AND is_whole(cohort + 2), dropped_out, NULL) AS dropped_out,
    if(has_own_years AND is_whole(cohort + 2), switched, NULL) AS switched,
    if(has_graduations AND is_whole(cohort + years - 1), on_time, NULL) AS graduated_on_time,
    if(has_graduations AND is_whole(cohort + years), within_one_more, NULL) AS graduated
FROM
    counts,
    own_years,
    (SELECT used > 0 AS has_graduations FROM source_totals WHERE source = 'graduations')
ORDER BY degree, cohort
