-- Text that repeats is far quicker to store as an ENUM. The view gives it back as text.
CREATE SCHEMA packed;
CREATE TYPE packed.degree AS ENUM (SELECT DISTINCT degree FROM job1_degree_years ORDER BY degree);
CREATE TYPE packed.band AS ENUM (SELECT unnest(getvariable('bands')).band);
CREATE TYPE packed.status AS ENUM ('no_admission', 'started_before_data', 'in_progress', 'counted');

-- Left to itself, DuckDB would try each way of packing each column, and spend longest on the ids.
CREATE TABLE packed.students (
    student VARCHAR USING COMPRESSION uncompressed,
    degree packed.degree USING COMPRESSION uncompressed,
    cohort INTEGER USING COMPRESSION bitpacking,
    admission_grade DOUBLE USING COMPRESSION alp,
    band packed.band USING COMPRESSION uncompressed,
    subjects_passed INTEGER USING COMPRESSION bitpacking,
    passed_first_year BOOLEAN USING COMPRESSION uncompressed,
    status packed.status USING COMPRESSION uncompressed
);

INSERT INTO packed.students
SELECT student, degree, cohort, admission_grade, band, subjects_passed, passed_first_year, status
FROM with_standing('job1_output');

CREATE VIEW student_degrees AS
SELECT * REPLACE (degree::VARCHAR AS degree, band::VARCHAR AS band, status::VARCHAR AS status)
FROM packed.students;

COMMENT ON TABLE packed.students IS 'How student_degrees is stored. Query that instead.';
COMMENT ON COLUMN packed.students.student IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.degree IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.cohort IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.admission_grade IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.band IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.subjects_passed IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.passed_first_year IS 'As in student_degrees.';
COMMENT ON COLUMN packed.students.status IS 'As in student_degrees.';

COMMENT ON VIEW student_degrees IS 'One row for each student and degree with a used grade or enrolment.';
COMMENT ON COLUMN student_degrees.student IS 'The student''s id, trimmed and in upper case.';
COMMENT ON COLUMN student_degrees.degree IS 'The degree''s code.';
COMMENT ON COLUMN student_degrees.cohort IS
    'The student''s earliest year in the degree; 2011 stands for 2011-12.';
COMMENT ON COLUMN student_degrees.admission_grade IS
    'The student''s highest used final admission grade, if any.';
COMMENT ON COLUMN student_degrees.band IS 'The band of that grade.';
COMMENT ON COLUMN student_degrees.subjects_passed IS
    'Distinct subjects passed or recognised, in time if within_years is set.';
COMMENT ON COLUMN student_degrees.passed_first_year IS
    'Whether subjects_passed reaches subjects_to_pass.';
COMMENT ON COLUMN student_degrees.status IS
    'no_admission, started_before_data, in_progress or counted.';
