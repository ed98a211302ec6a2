-- +goose Up

-- A kept report is an earlier analyzer's, which the one that fingerprint names left standing because the run's files are gone.
ALTER TABLE reports ADD COLUMN kept BOOLEAN NOT NULL DEFAULT FALSE;

-- The fingerprint that has tried in vain to analyse the run again, how often, and the time before which it does not.
ALTER TABLE runs ADD COLUMN renew_by TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN renew_tries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN renew_after BIGINT NOT NULL DEFAULT 0;

-- What a run's root cause was called in an earlier version of signatures, which issues and bookmarks still link to.
CREATE TABLE former_signatures (
    signature     TEXT NOT NULL,
    location      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    signature_key TEXT NOT NULL,
    scope         TEXT NOT NULL,
    PRIMARY KEY (signature, location)
);
CREATE INDEX former_signatures_by_location ON former_signatures (location);
