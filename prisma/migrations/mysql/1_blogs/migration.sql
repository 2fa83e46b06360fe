CREATE TABLE IF NOT EXISTS blogs (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  title VARCHAR(1000) NOT NULL,
  feed_url VARCHAR(2048) NOT NULL,
  feed_key VARCHAR(32) NOT NULL,
  platform VARCHAR(16) NOT NULL,
  etag VARCHAR(1000),
  last_modified VARCHAR(1000),
  body_digest VARCHAR(32) NOT NULL,
  collected_at BIGINT NOT NULL,
  last_error TEXT,
  paused_at BIGINT NOT NULL,
  pause_ms BIGINT NOT NULL,
  UNIQUE INDEX blogs_by_feed (feed_key)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS posts (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  blog_id INT NOT NULL,
  guid_key VARCHAR(32) NOT NULL,
  link_key VARCHAR(32) NOT NULL,
  digest VARCHAR(32) NOT NULL,
  published_at BIGINT NOT NULL,
  title VARCHAR(1000) NOT NULL,
  url VARCHAR(2048),
  content_html MEDIUMTEXT,
  UNIQUE INDEX posts_by_identity (blog_id, guid_key, link_key),
  INDEX posts_by_date (published_at, id),
  INDEX posts_by_blog_date (blog_id, published_at, id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;
