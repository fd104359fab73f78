-- A student with no credits for a subject takes that subject's usual ones, or else any subject's.
WITH given AS (
    SELECT degree, subject, credits, sum(enrolled) AS students
    FROM subject_years
    WHERE credits IS NOT NULL AND enrolled > 0
    GROUP BY ALL
),
of_subject AS (SELECT degree, subject, arg_max(credits, (students, credits)) AS usual FROM given GROUP BY degree, subject),
of_any AS (
    SELECT arg_max(credits, (students, credits)) AS usual
    FROM (SELECT credits, sum(students) AS students FROM given GROUP BY credits)
),
totals AS (
    SELECT
        degree,
        year,
        -- Decimals add up alike in any order.
        sum(
            COLUMNS('^(enrolled|presented|passed)$')
            * coalesce(credits, of_subject.usual, of_any.usual, 1)::DECIMAL(18, 4)
        )::DOUBLE
    FROM subject_years
    LEFT JOIN of_subject USING (degree, subject)
    CROSS JOIN of_any
    WHERE subject_years.enrolled > 0
    GROUP BY degree, year
)
SELECT degree, year, students, if(has_own_years, COLUMNS('^(enrolled|presented|passed)$'), NULL)
FROM totals
JOIN (SELECT degree, year, sum(students) AS students FROM job1_degree_years GROUP BY ALL)
    USING (degree, year)
CROSS JOIN own_years
ORDER BY degree, year
