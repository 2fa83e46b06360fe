CREATE TABLE blogs (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  feed_url TEXT NOT NULL,
  feed_key TEXT NOT NULL,
  platform TEXT NOT NULL,
  etag TEXT,
  last_modified TEXT,
  body_digest TEXT NOT NULL,
  collected_at BIGINT NOT NULL,
  last_error TEXT,
  paused_at BIGINT NOT NULL,
  pause_ms BIGINT NOT NULL
);

CREATE UNIQUE INDEX blogs_by_feed ON blogs (feed_key);

CREATE TABLE posts (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  blog_id INTEGER NOT NULL,
  guid_key TEXT NOT NULL,
  link_key TEXT NOT NULL,
  digest TEXT NOT NULL,
  published_at BIGINT NOT NULL,
  title TEXT NOT NULL,
  url TEXT,
  content_html TEXT
);

CREATE UNIQUE INDEX posts_by_identity ON posts (blog_id, guid_key, link_key);

CREATE INDEX posts_by_date ON posts (published_at, id);

CREATE INDEX posts_by_blog_date ON posts (blog_id, published_at, id);
