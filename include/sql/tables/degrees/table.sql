SELECT degree, degree_name, years, successor
FROM (SELECT DISTINCT degree FROM job1_degree_years)
FULL JOIN plans USING (degree)
ORDER BY degree
