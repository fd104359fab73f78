-- The commonest grade codes that are in none of the lists. No rarer one can fail if these pass.
WITH commonest AS (
    SELECT value, count() AS row_count, min((file, line)) AS first_seen
    FROM job1_rejects
    WHERE reason = 'unknown_code'
    GROUP BY value
    ORDER BY row_count DESC, first_seen
    LIMIT 100
),
nameable AS (
    SELECT value FROM job1_rejects SEMI JOIN job1_admitted USING (student)
    WHERE reason = 'unknown_code'
    GROUP BY value HAVING may_be_named(count(DISTINCT student))
)
SELECT
    if(value IN (FROM nameable), format('the code "{}"', value), 'a code') AS code,
    row_count,
    first_seen[1] AS file,
    first_seen[2] AS line
FROM commonest
ORDER BY row_count DESC, first_seen
