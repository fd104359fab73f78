-- The commonest credits: of each subject in a degree, of each subject, and of all.
-- Of two amounts that are equally common, the higher.
WITH counted AS (
    SELECT coalesce(degree, '') AS degree, coalesce(subject, '') AS subject, credits, enrolments
    FROM (
        SELECT degree, subject, credits, sum(enrolments) AS enrolments
        FROM credit_counts
        -- A degree whose credits are all 0 has written that for "not given".
        WHERE degree IN (SELECT degree FROM credit_counts WHERE credits > 0)
        GROUP BY credits, ROLLUP (subject, degree)
    )
)
SELECT degree, subject, arg_max(credits, (enrolments, credits)) AS credits
FROM counted
GROUP BY degree, subject
