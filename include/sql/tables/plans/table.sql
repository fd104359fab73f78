-- What the degrees source says of each degree.
SELECT
    degree,
    max(nullif(name, '')) AS degree_name,
    max(years) AS years,
    max(nullif(successor, '')) AS successor
FROM job1_degrees
GROUP BY degree
