-- What queries read as variables, besides the settings.
SELECT *, (SELECT any_value(unit) FROM job2_degree_rules) AS unit FROM job2_study_years
