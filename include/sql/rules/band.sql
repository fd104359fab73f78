-- The band: the one with the highest lower bound that the admission grade reaches.
-- `bands` is in rising order, and its first starts at or below the bottom of the scale.

CREATE TEMP MACRO band_of(grade) AS
list_extract(
    [each.band FOR each IN getvariable('bands')],
    len([each FOR each IN [b.lower_bound FOR b IN getvariable('bands')] IF each <= grade])
);

CREATE TEMP MACRO lower_bound_of(name) AS
[each.lower_bound FOR each IN getvariable('bands') IF each.band = name][1];

CREATE TEMP MACRO band_in_words(grade, band) AS format(
    '{:g}, the best final grade that belongs to the cohort, is in band {}, which starts at {:g}.',
    grade, band, lower_bound_of(band)
);
