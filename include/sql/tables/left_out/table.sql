SELECT if(status = 'left_out', entry, status) AS reason, sum(students)::BIGINT AS students
FROM job2_statuses
WHERE status <> 'counted'
GROUP BY reason
ORDER BY reason
