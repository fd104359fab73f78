-- Splitting at spaces is quick, and leaves the pattern only the distinct pieces to go through.
WITH pieces AS (SELECT DISTINCT unnest(string_split(text, ' ')) AS piece FROM "rows")
-- A split is a part of one file.
SELECT word, (SELECT file FROM "rows" LIMIT 1) AS file
FROM (SELECT unnest(regexp_extract_all(lower(piece), '[\pL\pM\pN]+')) AS word FROM pieces)
GROUP BY word
