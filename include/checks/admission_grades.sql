-- One row a degree, for its most extreme admission grade.
SELECT
    degree,
    greatest(ranges_beyond(lowest, quartiles), ranges_beyond(highest, quartiles)) AS ranges_beyond
FROM (
    SELECT
        degree,
        min(admission_grade) AS lowest,
        quartiles_of(admission_grade) AS quartiles,
        max(admission_grade) AS highest
    FROM student_degrees
    WHERE admission_grade IS NOT NULL
    GROUP BY degree
)
ORDER BY degree
