SELECT position, name AS check_name, finding.degree, finding.band, finding.text AS detail
FROM verdicts, unnest(findings) AS listed (finding)
WHERE outcome = 'withheld' AND finding.degree IS NOT NULL
