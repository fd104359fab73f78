- type: expect_column_values_to_be_in_set
  description: The admission grades are on the scale from {scale[0]:g} to {scale[1]:g}.
  kwargs:
    column: is_wrong
    value_set: [false]
  meta:
    name: scale
    on_failure: refuse
    finding: &finding >-
      admission grades above the scale's {scale[1]:g}, but not above {wider_top:g}, are rejected:
      {grades:,}, first in {file} on line {line}
    remedy: &remedy "If the grades go up to {wider_top:g}, set study.scale and study.bands. Put these
      lines under [study] in the settings, with any bounds that suit you better:\n{wider_settings}"

- type: expect_column_values_to_be_between
  description: No admission grade is a little above that scale, which would drop one of the best students.
  kwargs:
    column: grades
    max_value: 0
  meta:
    name: above_scale
    on_failure: list
    finding: *finding
    remedy: *remedy
