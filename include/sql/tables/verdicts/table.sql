SELECT position, unnest(verdict)
FROM unnest(json_transform(getvariable('verdicts') -> 'checks', '[{
    "suite": "VARCHAR", "name": "VARCHAR", "description": "VARCHAR", "on_failure": "VARCHAR",
    "outcome": "VARCHAR", "examined": "BIGINT",
    "findings": [{"text": "VARCHAR", "degree": "VARCHAR", "band": "VARCHAR", "other_band": "VARCHAR"}]
}]')) WITH ORDINALITY AS listed (verdict, position)
