SELECT
    degree,
    band,
    cohort,
    entry,
    status,
    years_to_graduate,
    count() AS students,
    sum(NOT passed_first_year)::BIGINT AS failed,
    sum(subjects_passed = 0)::BIGINT AS no_passes,
    sum(is_retained)::BIGINT AS retained,
    sum(has_left)::BIGINT AS dropped_out,
    sum(has_left AND elsewhere)::BIGINT AS switched,
    sum(graded_years > 0)::BIGINT AS graded,
    sum(graded_years > 1)::BIGINT AS graded_in_several_years
FROM students
GROUP BY ALL
