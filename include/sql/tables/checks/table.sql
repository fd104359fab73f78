WITH found AS (
    SELECT check_name, count() AS flagged FROM findings GROUP BY check_name
),
named AS (
    SELECT check_name, string_agg(DISTINCT subject, ', ' ORDER BY subject) AS concerns
    FROM (
        SELECT check_name, nullif(concat_ws(' ', degree, band), '') AS subject
        FROM (FROM findings UNION ALL BY NAME FROM withholdings)
    )
    GROUP BY check_name
)
SELECT
    position,
    suite,
    name,
    description,
    on_failure,
    -- In public, `findings` has only those about figures that are shown.
    if(on_failure = 'list' AND flagged IS NULL, 'passed', outcome) AS outcome,
    examined,
    coalesce(flagged, 0) AS flagged,
    concerns
FROM verdicts
LEFT JOIN found ON name = found.check_name
LEFT JOIN named ON name = named.check_name
ORDER BY position
