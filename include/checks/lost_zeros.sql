-- A spreadsheet or a data frame that takes ids for numbers drops their leading zeros, or adds ".0"
-- or thousands marks. Done to only some files, that makes two students, or two degrees, out of one.
WITH unmatched AS (
    SELECT DISTINCT student FROM student_degrees WHERE admission_grade IS NULL
),
twin_degrees AS (
    SELECT degree
    FROM (SELECT DISTINCT degree FROM job1_degree_years)
    QUALIFY count() OVER (PARTITION BY as_a_number(degree)) > 1
)
SELECT 'have no admission, but one under the same id' AS symptom, count() AS students
FROM unmatched
WHERE as_a_number(student) IN (
    SELECT as_a_number(student) FROM job1_admitted WHERE student LIKE '0%' OR student LIKE '%.0'
)
    OR as_a_number(student) IN (
        SELECT student FROM job1_admitted
        SEMI JOIN (FROM unmatched WHERE student <> as_a_number(student)) AS padded
            ON job1_admitted.student = as_a_number(padded.student)
    )
UNION ALL
SELECT 'are in two degrees with the same code', count()
FROM (
    SELECT student FROM student_degrees
    SEMI JOIN twin_degrees USING (degree)
    GROUP BY student, as_a_number(degree) HAVING count() > 1
)
