CREATE TABLE inputs AS
SELECT
    key AS source,
    unnest(json_transform(value, '[{
        "file": "VARCHAR", "first_line": "BIGINT", "size": "BIGINT", "digest": "VARCHAR", "layout": "JSON"
    }]'), max_depth := 2)
FROM json_each(getvariable('run'), '$.inputs')
ORDER BY ALL;

COMMENT ON TABLE inputs IS 'The staged splits that this release was computed from.';
COMMENT ON COLUMN inputs.source IS 'The kind of export.';
COMMENT ON COLUMN inputs.file IS 'The file, relative to the exports folder.';
COMMENT ON COLUMN inputs.first_line IS 'The line of the file on which the split starts.';
COMMENT ON COLUMN inputs.size IS 'The split''s size in bytes, as UTF-8.';
COMMENT ON COLUMN inputs.digest IS
    'The XXH3-128 digest of the split, which is its name in the lake.';
COMMENT ON COLUMN inputs.layout IS
    'How the file was read: separator, header and the position of each field.';
