SELECT status, sum(students)::BIGINT AS students
FROM job2_statuses
WHERE status <> 'counted'
GROUP BY status
