- type: expect_column_values_to_be_in_set
  description: A grade row has the year in which it was earned. If not, figures by year are left empty.
  kwargs:
    column: has_own_years
    value_set: [true]
  meta:
    name: own_years
    on_failure: list
    finding: >-
      Only {share:.1%} of the students have grades in two years, so the figures that need a row's own
      year are left empty
    remedy: >-
      If `year` in the grades is the year of entry, set year_is = "entry" under [study].

- type: expect_column_values_to_be_in_set
  description: If passes count only within some years, each pass has its year.
  kwargs:
    column: can_apply_within_years
    value_set: [true]
  meta:
    name: within_years
    on_failure: refuse
    finding: >-
      study.within_years cannot be applied, since only {share:.1%} of the students have grades in two
      years
    remedy: >-
      If `year` in the grades is the year of entry, set year_is = "entry" under [study]. If they have
      no dates either, set within_years = "all".
