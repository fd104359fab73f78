-- The check names the degrees, so only their students are gone through again.
WITH flagged AS MATERIALIZED (
    FROM student_degrees
    WHERE degree IN (SELECT degree FROM findings WHERE check_name = 'admission_grade')
        AND admission_grade IS NOT NULL
)
SELECT kind, degree, band, student, file, line, value, detail
FROM (
    SELECT 'admission_grade' AS kind, degree, band, student, admission_grade AS value,
        format('the degree''s quartiles are {:g} and {:g}', quartiles[1], quartiles[2]) AS detail
    FROM flagged
    JOIN (SELECT degree, quartiles_of(admission_grade) AS quartiles FROM flagged GROUP BY degree)
        USING (degree)
    WHERE ranges_beyond(admission_grade, quartiles) > getvariable('max_interquartile_ranges')

    UNION ALL BY NAME
    SELECT kind, degree, student, file, line, mark AS value, 'the code is ' || code AS detail
    FROM job1_odd_marks

    UNION ALL BY NAME
    SELECT check_name AS kind, degree, band, failure_index AS value, detail
    FROM findings
    JOIN failure_index USING (degree, band)
    JOIN checks ON name = check_name
    WHERE outcome = 'listed'
)
ORDER BY kind, degree, file, line, student, band
