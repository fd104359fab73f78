SELECT DISTINCT degree, subject
FROM subject_years
GROUP BY degree, subject, year HAVING may_be_named(sum(admitted))
