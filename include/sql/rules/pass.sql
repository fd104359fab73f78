-- Passing first year: what is passed or recognised within the window reaches what is needed.

CREATE TEMP MACRO in_unit(unit, subjects, credits) AS if(unit = 'credits', credits, subjects);

CREATE TEMP MACRO passes_first_year(unit, subjects_passed, credits_passed, needed) AS
in_unit(unit, subjects_passed, credits_passed) >= needed;

CREATE TEMP MACRO pass_in_words(cohort, unit, subjects_passed, credits_passed, has_passed) AS format(
    '{}{} different subjects passed or recognised{}: first year is {}.',
    if(unit = 'credits', format('{:g} credits in ', credits_passed::DOUBLE), ''),
    subjects_passed,
    window_in_words(cohort),
    if(has_passed, 'passed', 'not passed')
);
