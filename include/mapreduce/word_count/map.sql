-- Splitting at spaces is quick, and leaves the pattern only the distinct pieces to go through.
WITH pieces AS (
    SELECT piece, count() AS count
    FROM (SELECT unnest(string_split(text, ' ')) AS piece FROM "rows")
    GROUP BY piece
)
SELECT word, sum(count) AS count
FROM (SELECT unnest(regexp_extract_all(lower(piece), '[\pL\pM\pN]+')) AS word, count FROM pieces)
GROUP BY word
