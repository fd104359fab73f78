-- The window: how long a student has to pass first year.

-- A year with under 1% of the busiest year's grade rows is a stray, and moves no end of the data.
CREATE TEMP MACRO is_stray(grade_rows, busiest) AS 100 * grade_rows < busiest;

-- `within_years` is NULL for "all". With no window, a cohort is still not judged until it has had `min_years`.
CREATE TEMP MACRO years_allowed() AS coalesce(getvariable('within_years'), getvariable('min_years'));

-- Entry n of `so_far` is what was passed in the first n years. It ends with the last year present.
CREATE TEMP MACRO passed_in_window(so_far) AS so_far[least(getvariable('within_years'), len(so_far))];

CREATE TEMP MACRO window_in_words(cohort) AS
coalesce(' before ' || (cohort + getvariable('within_years')), '');
