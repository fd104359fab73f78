-- What the gate makes of each kind of column. NULL is a figure that is not shown.

CREATE TEMP MACRO to_nearest_5(amount) AS (5 * round(amount / 5))::BIGINT;

CREATE TEMP MACRO are_too_few(students) AS students < getvariable('min_cell_students');

-- Of a table that is exact. "All of them failed" would tell of each one.
CREATE TEMP MACRO is_suppressed(students, bad) AS are_too_few(students) OR bad = students;

CREATE TEMP MACRO is_all(bad, whole) AS to_nearest_5(bad) = to_nearest_5(whole);
CREATE TEMP MACRO is_none(good) AS to_nearest_5(good) = 0;

CREATE TEMP MACRO public_rate(part, whole, students) AS
if(students < 23, NULL, part / nullif(whole, 0));
