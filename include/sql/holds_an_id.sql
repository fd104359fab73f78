-- Which of some values could give a student away: text that contains an id, or a number that is one.
WITH ids AS (
    SELECT student FROM job2_students
    UNION ALL SELECT student FROM job1_admitted
    UNION ALL SELECT student FROM job1_rejects WHERE student <> ''
)
SELECT DISTINCT text
FROM (SELECT unnest($texts::VARCHAR[]) AS text, unnest($are_numbers::BOOLEAN[]) AS is_number)
SEMI JOIN ids ON if(
    is_number, as_a_number(student) = as_a_number(text), contains(upper(text), ltrim(student, '0'))
)
WHERE text NOT IN (SELECT degree FROM nameable_degrees UNION ALL FROM bands)
