-- One row a source.
WITH reasons AS (
    SELECT source, reason, count() AS faults, min((file, line)) AS first_seen
    FROM faults
    GROUP BY source, reason
),
summaries AS (
    SELECT
        source,
        sum(faults)::BIGINT AS faults,
        string_agg(
            format('{:,} {}, first in {} on line {}', faults, reason, first_seen[1], first_seen[2]),
            '; ' ORDER BY faults DESC, reason
        ) AS reasons
    FROM reasons
    GROUP BY source
)
SELECT
    source,
    words[1] AS word,
    read,
    if(faults > 0, faults / (used + ignored + faults), 0) AS rejected_share,
    reasons
FROM source_totals
SEMI JOIN row_counts USING (source)
LEFT JOIN summaries USING (source)
ORDER BY source
