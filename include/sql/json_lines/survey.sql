-- In a batch of JSON Lines: the first line that is not an object, and the keys of those that are.
SELECT min(first_faulty) AS first_faulty, flatten(list(keys)) AS seen
FROM (
    SELECT keys, if(keys IS NULL, min(number), NULL) AS first_faulty
    FROM (
        SELECT number, if(regexp_matches(line, '^\s*\{'), try(json_keys(line)), NULL) AS keys
        FROM lines
        WHERE regexp_matches(line, '\S')
    )
    GROUP BY keys
)
