SELECT degree, band, students, failed, no_passes, ci_low, ci_high
FROM job2_output
ORDER BY degree, lower_bound_of(band)
