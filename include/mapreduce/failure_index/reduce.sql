WITH cells AS (
    SELECT
        degree,
        band,
        sum(students) AS students,
        sum(failed) AS failed,
        sum(no_passes) AS no_passes
    FROM student_degrees
    WHERE status = 'counted'
    GROUP BY degree, band
),
-- Wilson's score interval, which stays honest for small cells and for indexes near 0 or 1.
wilson AS (
    SELECT
        *,
        1.959963984540054 AS z,
        (failed + z * z / 2) / (students + z * z) AS centre,
        z * sqrt(failed * (students - failed) / students + z * z / 4) / (students + z * z) AS margin
    FROM cells
)
SELECT
    degree,
    band,
    students,
    failed,
    no_passes,
    failed / students AS failure_index,
    if(failed = 0, 0, centre - margin) AS ci_low,
    if(failed = students, 1, centre + margin) AS ci_high
FROM wilson
