-- One row a cell: how many standard errors it lies from its band's index across degrees.
-- Degrees really differ, so plain binomial limits would flag most large ones. The variance between
-- degrees is estimated from z-scores winsorised by 10% at each end, and is added to each cell's.
WITH scored AS (
    SELECT
        degree,
        band,
        students,
        failure_index,
        sum(failed) OVER band_cells / sum(students) OVER band_cells AS band_index,
        band_index * (1 - band_index) / students AS variance,
        (failure_index - band_index) / sqrt(variance) AS z
    FROM failure_index
    WHERE students IS NOT NULL
    WINDOW band_cells AS (PARTITION BY band)
    QUALIFY band_index > 0 AND band_index < 1 AND count() OVER band_cells > 1
),
winsorised AS (
    SELECT
        band,
        1 / variance AS weight,
        least(
            greatest(z, quantile_cont(z, 0.1) OVER band_cells), quantile_cont(z, 0.9) OVER band_cells
        ) AS z
    FROM scored
    WINDOW band_cells AS (PARTITION BY band)
),
dispersion AS (
    SELECT
        band,
        greatest(0, sum(z * z) - (count() - 1))
            / (sum(weight) - sum(weight * weight) / sum(weight)) AS between_degrees
    FROM winsorised
    GROUP BY band
)
SELECT
    degree,
    band,
    students,
    failure_index,
    band_index,
    between_degrees,
    (failure_index - band_index) / sqrt(variance + between_degrees) AS standard_errors
FROM scored
JOIN dispersion USING (band)
ORDER BY degree, band
