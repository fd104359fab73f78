SELECT
    key AS source,
    unnest(json_transform(value, '[{
        "file": "VARCHAR", "first_line": "BIGINT", "size": "BIGINT", "digest": "VARCHAR", "layout": "JSON"
    }]'), max_depth := 2)
FROM json_each(getvariable('run'), '$.inputs')
ORDER BY ALL
