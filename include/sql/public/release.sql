CREATE TABLE release AS
SELECT
    id,
    created_at,
    version,
    format_version,
    first_year,
    current_year,
    getvariable('synthetic') AS synthetic,
    id LIKE '%-what-if' AS what_if,
    getvariable('subjects_to_pass')::BIGINT AS subjects_to_pass,
    getvariable('min_years')::INTEGER AS min_years,
    getvariable('within_years')::INTEGER AS within_years,
    getvariable('bands') AS bands,
    getvariable('min_cell_students')::BIGINT AS min_cell_students,
    getvariable('min_degree_students')::BIGINT AS min_degree_students,
    totals.*,
    left_out.*
FROM
    internal.release,
    (
        SELECT sum(students)::BIGINT AS students, sum(failed)::BIGINT AS failed
        FROM public.main.failure_index
    ) AS totals,
    (
        SELECT
            to_nearest_5(count() FILTER (status = 'in_progress')) AS in_progress,
            to_nearest_5(count() FILTER (status = 'started_before_data')) AS started_before_data,
            to_nearest_5(count() FILTER (status = 'no_admission')) AS no_admission
        FROM with_standing('job1_output')
    ) AS left_out;

COMMENT ON TABLE release IS 'One row: what this release covers, and the definitions that it uses.';
COMMENT ON COLUMN release.id IS 'The release''s id, which is also its folder''s name.';
COMMENT ON COLUMN release.created_at IS 'When the run started, in UTC.';
COMMENT ON COLUMN release.version IS 'The version of yearone.';
COMMENT ON COLUMN release.format_version IS 'The version of the release''s file format.';
COMMENT ON COLUMN release.first_year IS 'The first year of the data; 2011 stands for 2011-12.';
COMMENT ON COLUMN release.current_year IS
    'The current year of the data, or the one in the settings.';
COMMENT ON COLUMN release.synthetic IS 'Whether the data is made up.';
COMMENT ON COLUMN release.what_if IS 'Whether it only tries out other thresholds.';
COMMENT ON COLUMN release.subjects_to_pass IS
    'Subjects that a student must pass to pass first year.';
COMMENT ON COLUMN release.min_years IS 'Years that must go by before a cohort is judged.';
COMMENT ON COLUMN release.within_years IS
    'If set, the years that a student has to pass those subjects.';
COMMENT ON COLUMN release.bands IS 'Each band with its lower bound, in grade order.';
COMMENT ON COLUMN release.min_cell_students IS 'A cell with fewer students is suppressed.';
COMMENT ON COLUMN release.min_degree_students IS
    'A degree with fewer counted students is withheld.';
COMMENT ON COLUMN release.students IS 'Students in the cells that are shown.';
COMMENT ON COLUMN release.failed IS 'Those of them who did not pass first year.';
COMMENT ON COLUMN release.in_progress IS
    'Students who started too recently to judge, to the nearest 5.';
COMMENT ON COLUMN release.started_before_data IS
    'Students who may have started before the data does, to the nearest 5.';
COMMENT ON COLUMN release.no_admission IS 'Students without an admission grade, to the nearest 5.';
