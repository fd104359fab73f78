WITH students AS (
    SELECT
        *,
        graduated_in - cohort + 1 AS years_to_graduate,
        in_second_year OR coalesce(years_to_graduate <= 2, false) AS is_retained,
        NOT (in_second_year OR in_third_year OR coalesce(years_to_graduate <= 3, false)) AS has_left
    FROM with_standing('rows')
)
SELECT
    degree,
    band,
    cohort,
    status = 'counted' AS is_counted,
    years_to_graduate,
    count() AS students,
    sum(NOT passed_first_year)::BIGINT AS failed,
    sum(subjects_passed = 0)::BIGINT AS no_passes,
    sum(is_retained)::BIGINT AS retained,
    sum(has_left)::BIGINT AS dropped_out,
    sum(has_left AND elsewhere)::BIGINT AS switched
FROM students
GROUP BY degree, band, cohort, status, years_to_graduate
-- Everyone whose start was seen. Without an admission, that is not known in the first year.
HAVING status <> 'started_before_data'
    AND NOT (status = 'no_admission' AND cohort <= getvariable('first_year'))
