SELECT degree
FROM job2_statuses
WHERE status <> 'no_admission'
GROUP BY degree HAVING may_be_named(sum(students))
UNION
SELECT degree
FROM job1_rejects SEMI JOIN job1_admitted USING (student)
WHERE degree <> ''
GROUP BY degree HAVING may_be_named(count(DISTINCT student))
