-- Passing first year: enough different subjects passed or recognised within the window.

CREATE TEMP MACRO passes_first_year(subjects_passed) AS
subjects_passed >= getvariable('subjects_to_pass');

CREATE TEMP MACRO pass_in_words(cohort, subjects_passed, has_passed) AS format(
    '{} different ones passed or recognised{}, of {} needed: first year is {}.',
    subjects_passed,
    window_in_words(cohort),
    getvariable('subjects_to_pass'),
    if(has_passed, 'passed', 'not passed')
);
