-- Format 1 had one rule: so many subjects for everyone, with nobody left out.
CREATE TEMP VIEW release AS
SELECT *, 'subjects' AS unit, NULL AS credits_to_pass, false AS has_to_pass, []::VARCHAR[] AS leave_out
FROM public.main.release;

CREATE TEMP VIEW degree_rules AS
SELECT
    degree,
    'subjects' AS unit,
    NULL::DOUBLE AS usual_load,
    NULL::DOUBLE AS full_year,
    subjects_to_pass::DOUBLE AS needed,
    'subjects_to_pass' AS needed_from,
    current_year
FROM (SELECT DISTINCT degree FROM failure_index), release
ORDER BY degree;

CREATE TEMP VIEW left_out AS
FROM (SELECT in_progress, started_before_data, no_admission FROM release)
UNPIVOT (students FOR reason IN (in_progress, started_before_data, no_admission));

CREATE TEMP VIEW funnel AS
SELECT * EXCLUDE (margin), band_index - margin AS low_limit, band_index + margin AS high_limit
FROM (
    SELECT *, 3.0902 * sqrt(band_index * (1 - band_index) / students + between_degrees) AS margin
    FROM public.main.funnel
);
