SELECT name AS check_name, finding.degree, finding.band, finding.other_band, finding.text AS detail
FROM verdicts, unnest(findings) AS listed (finding)
ORDER BY position, finding.degree, finding.text
