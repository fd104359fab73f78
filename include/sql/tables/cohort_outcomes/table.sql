WITH counts AS (
    SELECT
        degree,
        cohort,
        years,
        current_year,
        sum(COLUMNS('^(students|retained|dropped_out|switched)$'))::BIGINT,
        sum(if(years_to_graduate <= years, students, 0))::BIGINT AS on_time,
        sum(if(years_to_graduate <= years + 1, students, 0))::BIGINT AS within_one_more
    FROM job2_cohorts
    JOIN degree_rules USING (degree)
    LEFT JOIN plans USING (degree)
    WHERE is_whole(cohort, current_year)
    GROUP BY degree, cohort, years, current_year
)
SELECT
    degree,
    cohort,
    students,
    if(has_own_years AND is_whole(cohort + 1, current_year), retained, NULL) AS retained,
    if(has_own_years AND is_whole(cohort + 2, current_year), dropped_out, NULL) AS dropped_out,
    if(has_own_years AND is_whole(cohort + 2, current_year), switched, NULL) AS switched,
    if(has_graduations AND is_whole(cohort + years - 1, current_year), on_time, NULL) AS graduated_on_time,
    if(has_graduations AND is_whole(cohort + years, current_year), within_one_more, NULL) AS graduated
FROM
    counts,
    own_years,
    (SELECT used > 0 AS has_graduations FROM source_totals WHERE source = 'graduations')
ORDER BY degree, cohort
