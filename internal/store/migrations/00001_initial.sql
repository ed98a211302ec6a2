-- One schema for SQLite and PostgreSQL. Times are Unix seconds.

-- +goose Up

-- What lists and counts need, kept apart from the bodies so that they scan little.
CREATE TABLE runs (
    location      TEXT PRIMARY KEY, -- gs://BUCKET/DIR
    job           TEXT NOT NULL,
    build_id      TEXT NOT NULL,
    uuid          TEXT NOT NULL,
    pull          BIGINT NOT NULL,  -- 0 unless one pull request was tested
    result        TEXT NOT NULL,
    category      TEXT NOT NULL,
    summary       TEXT NOT NULL,
    signature     TEXT NOT NULL,    -- of the root cause; empty when there is none
    signature_key TEXT NOT NULL,
    scope         TEXT NOT NULL,    -- the job, when the signature is generic; else empty
    ran_at        BIGINT NOT NULL,
    day           BIGINT NOT NULL,  -- ran_at, in whole days
    analyzed_at   BIGINT NOT NULL,
    settled_by    TEXT NOT NULL     -- the analyzer's fingerprint, if it saw the whole run; else empty
);
CREATE INDEX runs_by_build_id ON runs (build_id);
CREATE INDEX runs_by_uuid ON runs (uuid);
CREATE INDEX runs_by_time ON runs (ran_at, location);
CREATE INDEX runs_by_job ON runs (job, ran_at, location);
CREATE INDEX runs_by_category ON runs (category, ran_at, location);
CREATE INDEX runs_by_day ON runs (day, signature, scope);
CREATE INDEX runs_by_cause ON runs (signature, scope, day, job, ran_at);

CREATE TABLE reports (
    location    TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    format      INTEGER NOT NULL,   -- how body is encoded
    fingerprint TEXT NOT NULL,      -- of the analyzer and its rules
    body        TEXT NOT NULL
);

-- revision counts the changes that a pull request's comment has to catch up with.
CREATE TABLE pulls (
    org         TEXT NOT NULL,
    repo        TEXT NOT NULL,
    number      BIGINT NOT NULL,
    revision    BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    ever_failed BOOLEAN NOT NULL,
    PRIMARY KEY (org, repo, number)
);

CREATE TABLE checks (
    org      TEXT NOT NULL,
    repo     TEXT NOT NULL,
    number   BIGINT NOT NULL,
    location TEXT NOT NULL,
    sha      TEXT NOT NULL,
    job      TEXT NOT NULL,
    build_id TEXT NOT NULL,
    state    INTEGER NOT NULL,
    context  TEXT NOT NULL, -- of the commit status
    PRIMARY KEY (org, repo, number, location),
    FOREIGN KEY (org, repo, number) REFERENCES pulls ON DELETE CASCADE
);
CREATE INDEX checks_by_location ON checks (location);
CREATE INDEX checks_by_commit ON checks (sha, context);

CREATE TABLE watched (
    folder   TEXT NOT NULL, -- gs://BUCKET/DIR of the job
    build_id TEXT NOT NULL,
    seen_at  BIGINT NOT NULL,
    done     BOOLEAN NOT NULL,
    PRIMARY KEY (folder, build_id)
);

CREATE TABLE replicas (
    id    TEXT PRIMARY KEY,
    beats BIGINT NOT NULL
);

-- Has a row once storage has been read with credentials.
CREATE TABLE private_use (
    since BIGINT NOT NULL
);
