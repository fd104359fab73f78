SELECT
    share,
    has_own_years,
    has_own_years OR getvariable('within_years') IS NULL AS can_apply_within_years
FROM own_years
