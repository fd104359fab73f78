SELECT
    degree,
    row_number() OVER (PARTITION BY degree ORDER BY not_passed DESC, entrants, subject) AS rank,
    subject,
    entrants,
    not_passed,
    not_passed_rate
FROM entrant_results
WHERE not_passed_rate > 0
QUALIFY rank <= 5
ORDER BY degree, rank
