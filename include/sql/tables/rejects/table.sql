SELECT source, file, line, reason, value, nullif(student, '') AS student, nullif(degree, '') AS degree, year
FROM job1_rejects
ORDER BY source, file, line
