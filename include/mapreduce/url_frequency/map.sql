-- In the common and the combined log formats, the first quotes hold "GET /the/url HTTP/1.1".
SELECT nullif(regexp_extract(request, '^[A-Z]+ ([^ ]+)', 1), '') AS url, count
FROM (
    SELECT split_part(text, '"', 2) AS request, count() AS count
    FROM "rows"
    WHERE text <> ''
    GROUP BY request
)
