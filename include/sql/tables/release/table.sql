SELECT
    run ->> 'id' AS id,
    (run ->> 'started_at')::TIMESTAMP AS created_at,
    run ->> 'version' AS version,
    (run ->> 'format_version')::INTEGER AS format_version,
    getvariable('first_year')::INTEGER AS first_year,
    getvariable('current_year')::INTEGER AS current_year,
    run ->> 'engine' AS engine,
    run ->> 'exports' AS exports,
    run -> 'settings' AS settings,
    getvariable('synthetic') AS synthetic,
    id LIKE '%-what-if' AS what_if,
    getvariable('subjects_to_pass')::BIGINT AS subjects_to_pass,
    getvariable('credits_to_pass')::DOUBLE AS credits_to_pass,
    len(getvariable('to_pass')) > 0 AS has_to_pass,
    getvariable('unit') AS unit,
    getvariable('leave_out')::VARCHAR[] AS leave_out,
    getvariable('min_years')::INTEGER AS min_years,
    getvariable('within_years')::INTEGER AS within_years,
    getvariable('bands') AS bands,
    getvariable('min_cell_students')::BIGINT AS min_cell_students,
    getvariable('min_degree_students')::BIGINT AS min_degree_students,
    totals.*,
    not_counted.*
FROM
    (SELECT getvariable('run')::JSON AS run),
    (SELECT sum(students)::BIGINT AS students, sum(failed)::BIGINT AS failed FROM failure_index) AS totals,
    (
        SELECT
            coalesce(sum(students) FILTER (reason = 'in_progress'), 0)::BIGINT AS in_progress,
            coalesce(sum(students) FILTER (reason = 'started_before_data'), 0)::BIGINT AS started_before_data,
            coalesce(sum(students) FILTER (reason = 'no_admission'), 0)::BIGINT AS no_admission
        FROM left_out
    ) AS not_counted
