SELECT source, read, used, ignored, rejected
FROM source_totals
WHERE read > 0 OR NOT is_optional
ORDER BY source
