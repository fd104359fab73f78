-- The commonest credits: of each subject in a degree, of each subject, and of all.
-- Of two amounts that are equally common, the higher.
WITH counted AS (
    SELECT coalesce(degree, '') AS degree, coalesce(subject, '') AS subject, credits, enrolments
    FROM (
        SELECT degree, subject, credits, sum(enrolments) AS enrolments
        FROM credit_counts
        GROUP BY credits, ROLLUP (subject, degree)
    )
)
SELECT degree, subject, arg_max(credits, (enrolments, credits)) AS credits
FROM counted
GROUP BY degree, subject
