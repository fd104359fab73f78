- type: expect_column_values_to_be_between
  description: At least {min_matched_share:.0%} of the students with grades have an admission.
  kwargs:
    column: matched_share
    min_value: {$PARAMETER: min_matched_share}
  meta:
    name: matched_students
    on_failure: refuse
    finding: only {matched_share:.1%} of the students with grades have an admission
    remedy: >-
      Check that both exports write student ids the same way, leading zeros included, or lower
      checks.min_matched_share from {min_matched_share:g}.

- type: expect_column_values_to_be_between
  description: Some students have been here long enough to be counted.
  kwargs:
    column: counted
    min_value: 1
  meta:
    name: students_counted
    on_failure: refuse
    finding: no student is counted (the current year is {latest_year})
    remedy: >-
      Export more years, or see study.current_year, study.within_years and study.leave_out.

- type: expect_column_values_to_be_between
  description: Some of the students counted passed first year.
  kwargs:
    column: passed_students
    min_value: 1
  meta:
    name: students_passed
    on_failure: refuse
    finding: every counted student failed
    remedy: >-
      See study.subjects_to_pass, study.credits_to_pass, study.within_years and codes.passed.
