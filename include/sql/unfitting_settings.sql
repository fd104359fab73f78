-- The settings that ask for what the exports do not have. With no grades, the checks say more.
FROM (
    SELECT
        'study.credits_to_pass is set, but the exports give no credits. Add subject enrolments that '
        || 'have them, or set study.subjects_to_pass instead.'
    WHERE getvariable('credits_to_pass') IS NOT NULL AND 'subjects' IN (SELECT unit FROM degree_rules)
    UNION ALL
    SELECT format('study.to_pass names "{}", which is no degree of the exports. Correct it.', degree)
    FROM (SELECT unnest(getvariable('to_pass')::STRUCT(degree VARCHAR, needed DOUBLE)[]).degree AS degree)
    ANTI JOIN (SELECT degree FROM degrees UNION ALL SELECT degree FROM job1_grade_counts) USING (degree)
)
WHERE EXISTS (FROM job1_grade_counts)
ORDER BY ALL
