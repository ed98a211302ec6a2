-- +goose Up

-- A comment reads only the first failures of a cause, and a new failure only those whose comments it may outdate.
DROP INDEX pull_failures_by_cause;
CREATE INDEX pull_failures_by_cause ON pull_failures (signature, scope, ran_at, location, pull);
CREATE INDEX pull_failures_by_told ON pull_failures (signature, scope, root, told);
