-- One row for the whole study; none if a source is absent, which is a refusal of its own.
SELECT
    matched_share,
    counted,
    if(counted > 0, counted - failed, NULL) AS passed_students,
    coalesce(getvariable('current_year')::VARCHAR, 'unknown') AS latest_year
FROM
    (
        SELECT sum(if(status = 'no_admission', 0, students)) / sum(students) AS matched_share
        FROM job2_statuses
    ),
    (
        SELECT coalesce(sum(students), 0)::BIGINT AS counted, sum(failed)::BIGINT AS failed
        FROM job2_output
    )
WHERE (SELECT min(read) FROM row_counts) > 0
