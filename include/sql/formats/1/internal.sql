-- Format 1 had one rule: so many subjects for everyone, with nobody left out.
CREATE TEMP VIEW degree_rules AS
SELECT
    degree,
    'subjects' AS unit,
    NULL::DOUBLE AS usual_load,
    NULL::DOUBLE AS full_year,
    settings.study.subjects_to_pass::DOUBLE AS needed,
    'subjects_to_pass' AS needed_from,
    current_year
FROM (SELECT DISTINCT degree FROM degrees), release
ORDER BY degree;

CREATE TEMP VIEW student_degrees AS
SELECT students.*, NULL::DOUBLE AS credits_passed, needed, NULL::VARCHAR AS entry
FROM internal.main.student_degrees AS students JOIN degree_rules USING (degree);

CREATE TEMP VIEW left_out AS
SELECT status AS reason, count() AS students FROM student_degrees WHERE status <> 'counted' GROUP BY status;

CREATE TEMP VIEW funnel AS
SELECT * EXCLUDE (margin), band_index - margin AS low_limit, band_index + margin AS high_limit
FROM (
    SELECT *, 3.0902 * sqrt(band_index * (1 - band_index) / students + between_degrees) AS margin
    FROM internal.main.funnel
);
