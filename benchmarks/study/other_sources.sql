-- The five optional sources, to go with exports.sql. Every seventh degree has a successor.
CREATE VIEW subject_enrolments AS
SELECT DISTINCT year, degree, student, subject, 3 + subject % 3 * 3 AS credits FROM grades;

CREATE VIEW enrolments AS SELECT DISTINCT year, degree, student FROM grades;

CREATE VIEW records AS SELECT DISTINCT degree, student - 1000000000 AS record, student FROM grades;

CREATE VIEW graduations AS
SELECT max(year) AS year, degree, student FROM grades GROUP BY ALL HAVING avg(mark::DOUBLE) > 6;

CREATE VIEW degrees AS
SELECT
    'D' || plan AS degree,
    'Degree ' || plan AS name,
    4 AS years,
    if(plan % 7 = 0, 'D' || (plan + 1), NULL) AS successor
FROM range(100, 172) AS plans (plan);
