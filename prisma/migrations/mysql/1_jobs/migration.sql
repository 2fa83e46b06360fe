CREATE TABLE IF NOT EXISTS jobs (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(64) NOT NULL,
  schedule VARCHAR(64),
  payload MEDIUMTEXT NOT NULL,
  run_at BIGINT,
  worker VARCHAR(36),
  attempts INT NOT NULL DEFAULT 0,
  failed_at BIGINT,
  last_error TEXT,
  UNIQUE INDEX jobs_by_schedule (schedule),
  INDEX jobs_by_run_at (name, run_at),
  INDEX jobs_by_failed_at (failed_at)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;
