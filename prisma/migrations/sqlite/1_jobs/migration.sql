CREATE TABLE jobs (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  schedule TEXT,
  payload TEXT NOT NULL,
  run_at BIGINT,
  worker TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  failed_at BIGINT,
  last_error TEXT
);

CREATE UNIQUE INDEX jobs_by_schedule ON jobs (schedule);

CREATE INDEX jobs_by_run_at ON jobs (name, run_at);

CREATE INDEX jobs_by_failed_at ON jobs (failed_at);
