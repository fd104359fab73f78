-- The window: how long a student has to pass first year.

-- With no window, a cohort is still not judged until it has had `min_years`.
CREATE TEMP MACRO years_allowed() AS coalesce(getvariable('within_years'), getvariable('min_years'));

-- Entry n of `so_far` is what was passed in the first n years. It ends with the last year present.
CREATE TEMP MACRO passed_in_window(so_far) AS so_far[least(getvariable('within_years'), len(so_far))];

CREATE TEMP MACRO window_in_words(cohort) AS
coalesce(' before ' || (cohort + getvariable('within_years')), '');
