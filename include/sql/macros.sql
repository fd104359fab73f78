-- What several tables and checks share. None of these reads a table.

-- A shifted row can put a student's id in any column, so a value is named in a message or a public
-- table only if ten students share it. They must be admitted students: in such a row, what stands
-- in the student column may be the many subjects of one person.
CREATE TEMP MACRO may_be_named(admitted_students) AS admitted_students >= 10;

-- The current year may still be under way.
CREATE TEMP MACRO is_whole(year, current_year) AS year < current_year;

-- Marks and credits cross the shuffle in single precision. By way of text, 7.1 stays 7.1.
CREATE TEMP MACRO as_written(number) AS number::VARCHAR::DOUBLE;

-- An id as it comes out after being taken for a number, less any marks between its thousands.
CREATE TEMP MACRO as_a_number(id) AS CASE
    WHEN regexp_full_match(id, '[0-9]{1,3}([.,\pZ][0-9]{3})+') THEN regexp_replace(id, '[^0-9]', '', 'g')
    ELSE ltrim(if(id LIKE '%.0', id[:-3], id), '0')
END;

CREATE TEMP MACRO quartiles_of(grade) AS quantile_cont(grade, [0.25, 0.75]);

-- How far a grade lies beyond the quartiles, in interquartile ranges.
CREATE TEMP MACRO ranges_beyond(grade, quartiles) AS CASE
    WHEN grade BETWEEN quartiles[1] AND quartiles[2] THEN 0
    WHEN quartiles[1] = quartiles[2] THEN 'infinity'::DOUBLE
    -- Rounded, so that a grade exactly on the fence is not pushed over it by binary fractions.
    ELSE round(greatest(quartiles[1] - grade, grade - quartiles[2]) / (quartiles[2] - quartiles[1]), 9)
END;

-- 99.8% of a normal distribution lies within so many standard errors.
CREATE TEMP MACRO funnel_limit() AS 3.0902;

-- From the funnel's arcsine scale back to an index.
CREATE TEMP MACRO index_at(angle, students) AS
least(greatest((sin(least(greatest(angle, 0), pi() / 2)) ^ 2 * (students + 3 / 4) - 3 / 8) / students, 0), 1);
