-- What queries find besides the jobs' own outputs and the tables.

-- Job 1's rows are facts. A suite also finds in them what the rules make of those facts.
CREATE VIEW job1_output AS FROM standing('job1_facts', 'job2_degree_rules');

-- A first run has no release to be measured against.
CREATE TABLE IF NOT EXISTS previous_volumes (
    kind VARCHAR, item VARCHAR, year INTEGER, amount BIGINT, label VARCHAR
);
