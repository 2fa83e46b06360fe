CREATE TABLE promotions (
  id INTEGER NOT NULL PRIMARY KEY,
  title TEXT NOT NULL,
  starts_at BIGINT NOT NULL,
  ends_at BIGINT NOT NULL,
  win_probability REAL NOT NULL
);

CREATE INDEX promotions_by_ends_at ON promotions (ends_at, id, starts_at);

CREATE TABLE rewards (
  id INTEGER NOT NULL PRIMARY KEY,
  promotion_id INTEGER NOT NULL REFERENCES promotions (id) ON DELETE RESTRICT,
  name TEXT NOT NULL,
  quantity INTEGER NOT NULL,
  remaining INTEGER NOT NULL
);

CREATE INDEX rewards_by_promotion ON rewards (promotion_id);

CREATE TABLE promotion_entries (
  id INTEGER NOT NULL PRIMARY KEY,
  promotion_id INTEGER NOT NULL,
  member_id TEXT NOT NULL,
  day TEXT NOT NULL,
  reward_id INTEGER,
  won INTEGER NOT NULL
);

CREATE UNIQUE INDEX entries_by_day ON promotion_entries (promotion_id, day, member_id);

CREATE INDEX entries_by_member ON promotion_entries (member_id, id);

CREATE INDEX entries_by_outcome ON promotion_entries (promotion_id, won, id);
