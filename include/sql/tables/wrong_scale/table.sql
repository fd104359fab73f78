-- Ten grades above the scale show that it is wrong. So do fewer, if they alone would refuse the run.
SELECT
    grades,
    first_seen[1] AS file,
    first_seen[2] AS line,
    grades >= 10 OR grades > getvariable('max_rejected_share') * read AS is_wrong
FROM (SELECT count() AS grades, min((file, line)) AS first_seen FROM above_scale), source_totals
WHERE source = 'admissions'
