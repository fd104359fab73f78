SELECT * EXCLUDE (first_year) FROM job2_degree_rules ORDER BY degree
