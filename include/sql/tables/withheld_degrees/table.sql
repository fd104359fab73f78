SELECT degree, arg_min(check_name, position) AS reason, arg_min(detail, position) AS detail
FROM withholdings
GROUP BY degree
ORDER BY degree
