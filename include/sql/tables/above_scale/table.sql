-- Admissions whose grade is a little above the scale. That may be no fault but a wrong setting.
SELECT file, line
FROM job1_rejects
WHERE reason = 'out_of_scale'
    AND try_cast(replace(value, ',', '.') AS DOUBLE) BETWEEN getvariable('scale')[2] AND getvariable('wider_top')
