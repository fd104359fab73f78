-- How far each cell lies from the others of its band. docs/method.md gives the reasons.
WITH cells AS (
    SELECT
        degree,
        band,
        students,
        failure_index,
        sum(failed) OVER of_band / sum(students) OVER of_band AS band_index,
        count() OVER of_band AS degrees,
        -- On this scale, chance has the same variance whatever the index.
        asin(sqrt((failed + 3 / 8) / (students + 3 / 4))) AS angle,
        1 / (4 * students + 2) AS by_chance,
        row_number() OVER (PARTITION BY band ORDER BY angle, degree) AS place,
        least(ceil(degrees / 10), (degrees - 1) // 2) AS trimmed
    FROM failure_index
    WHERE students IS NOT NULL
    WINDOW of_band AS (PARTITION BY band)
    QUALIFY band_index > 0 AND band_index < 1 AND degrees > 1
),
-- The centre is the mean without the highest and the lowest tenth.
centred AS (
    SELECT *, avg(angle) FILTER (place > trimmed AND place <= degrees - trimmed) OVER of_band AS centre
    FROM cells
    WINDOW of_band AS (PARTITION BY band)
),
-- The variance between degrees is the least that leaves the z-scores no wider than they should be.
-- Each is capped at 1.5, so that an outlier cannot hide itself; 0.7785 is then their mean square.
spread AS (
    SELECT band, min(tried) AS between_degrees
    FROM (
        SELECT band, tried
        FROM centred, (SELECT if(step = 0, 0, (0.005 * 1.08 ^ step) ^ 2) AS tried FROM range(80) AS steps (step))
        GROUP BY band, tried
        HAVING sum(least((angle - centre) ^ 2 / (by_chance + tried), 1.5 ^ 2)) <= 0.7785 * (count() - 1)
    )
    GROUP BY band
),
-- With few degrees, the centre and that variance are themselves uncertain.
scored AS (
    SELECT *, sqrt((by_chance + between_degrees) * (1 + 9 / degrees)) AS standard_error
    FROM centred JOIN spread USING (band)
)
SELECT
    degree,
    band,
    students,
    failure_index,
    band_index,
    between_degrees,
    (angle - centre) / standard_error AS standard_errors,
    index_at(centre - funnel_limit() * standard_error, students) AS low_limit,
    index_at(centre + funnel_limit() * standard_error, students) AS high_limit
FROM scored
ORDER BY degree, band
