-- Every source, whether or not it has a file.
SELECT
    source,
    words,
    is_optional,
    coalesce(sum(read), 0)::BIGINT AS read,
    coalesce(sum(used), 0)::BIGINT AS used,
    coalesce(sum(ignored), 0)::BIGINT AS ignored,
    coalesce(sum(rejected), 0)::BIGINT AS rejected
FROM (SELECT unnest(getvariable('sources'), max_depth := 2))
LEFT JOIN job1_row_counts USING (source)
GROUP BY source, words, is_optional
