WITH totals AS (
    SELECT
        degree,
        year,
        -- Decimals add up alike in any order. If the exports give no credits, a subject counts 1.
        sum(COLUMNS('^(enrolled|presented|passed)$') * coalesce(credits, 1)::DECIMAL(18, 4))::DOUBLE
    FROM subject_years
    WHERE subject_years.enrolled > 0
    GROUP BY degree, year
)
SELECT degree, year, students, if(has_own_years, COLUMNS('^(enrolled|presented|passed)$'), NULL)
FROM totals
JOIN (SELECT degree, year, sum(students) AS students FROM job1_degree_years GROUP BY ALL)
    USING (degree, year)
CROSS JOIN own_years
ORDER BY degree, year
