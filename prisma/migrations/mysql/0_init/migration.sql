-- Text compares byte for byte, as on SQLite. MariaDB and MySQL name that collation differently, and
-- each reads only its own comment. MySQL cannot roll a CREATE back, so each one is safe to repeat.

CREATE TABLE IF NOT EXISTS shop (
  id INT NOT NULL PRIMARY KEY,
  uuid VARCHAR(36) NOT NULL,
  currency VARCHAR(3) NOT NULL,
  pruned_to BIGINT NOT NULL DEFAULT 0
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS changes (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  tags MEDIUMTEXT NOT NULL
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS brands (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(255) NOT NULL,
  name_key VARCHAR(32) NOT NULL,
  UNIQUE INDEX brands_by_name (name_key)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS products (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  sku VARCHAR(255) NOT NULL,
  name VARCHAR(1000) NOT NULL,
  description MEDIUMTEXT,
  image_url VARCHAR(2048),
  price BIGINT,
  stock INT NOT NULL,
  brand_id INT,
  like_count INT NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  deleted INT NOT NULL DEFAULT 0,
  sold_out INT NOT NULL DEFAULT 0,
  UNIQUE INDEX products_by_sku (sku, deleted),
  INDEX products_by_updated_at (updated_at, id, deleted, sold_out, price),
  INDEX products_by_like_count (like_count, id, deleted, sold_out, price),
  INDEX products_by_price (price, id, deleted),
  INDEX products_by_brand_updated_at (brand_id, updated_at, id, deleted, sold_out, price),
  INDEX products_by_brand_like_count (brand_id, like_count, id, deleted, sold_out, price),
  INDEX products_by_brand_price (brand_id, price, id, deleted, sold_out, updated_at, like_count),
  INDEX products_by_stock (sold_out, price, id, deleted, brand_id, updated_at, like_count),
  FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE RESTRICT
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS likes (
  member_id VARCHAR(255) NOT NULL,
  product_id INT NOT NULL,
  liked_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, product_id),
  INDEX likes_by_member (member_id, liked_at, product_id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS books (
  product_id INT NOT NULL PRIMARY KEY,
  authors MEDIUMTEXT NOT NULL,
  isbn13 VARCHAR(13),
  published_year INT,
  category_id INT,
  rating DOUBLE,
  popularity INT NOT NULL DEFAULT 0,
  page_count INT,
  weight_grams INT,
  dimensions VARCHAR(255),
  UNIQUE INDEX books_by_isbn (isbn13),
  INDEX books_by_category (category_id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS chapters (
  product_id INT NOT NULL,
  position INT NOT NULL,
  title VARCHAR(1000) NOT NULL,
  PRIMARY KEY (product_id, position)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS categories (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  parent_id INT NOT NULL,
  name VARCHAR(255) NOT NULL,
  name_key VARCHAR(32) NOT NULL,
  UNIQUE INDEX categories_by_name (name_key),
  INDEX categories_by_parent (parent_id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS search_documents (
  id INT NOT NULL PRIMARY KEY,
  version INT NOT NULL,
  obscurity INT NOT NULL,
  price BIGINT,
  year INT,
  rating INT,
  in_stock INT NOT NULL,
  signature BIGINT NOT NULL,
  terms MEDIUMTEXT NOT NULL,
  INDEX search_documents_by_obscurity (obscurity, id, signature, price, year, rating, in_stock),
  INDEX search_documents_by_price (price, id, signature, obscurity, year, rating, in_stock),
  INDEX search_documents_by_year (year, id, signature, obscurity, price, rating, in_stock),
  INDEX search_documents_by_rating (rating, id, signature, obscurity, price, year, in_stock),
  INDEX search_documents_by_in_stock (in_stock, id, signature, obscurity, price, year, rating)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS search_postings (
  term VARCHAR(48) NOT NULL,
  place BIGINT NOT NULL,
  PRIMARY KEY (term, place)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS search_suggestions (
  band INT NOT NULL,
  spelling VARCHAR(100) NOT NULL,
  source INT NOT NULL,
  product_id INT NOT NULL,
  obscurity INT NOT NULL,
  PRIMARY KEY (band, spelling, source, product_id),
  INDEX search_suggestions_by_product (product_id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS search_state (
  role VARCHAR(16) NOT NULL PRIMARY KEY,
  name VARCHAR(255) NOT NULL,
  built_to INT NOT NULL DEFAULT 0,
  sent_to BIGINT NOT NULL DEFAULT 0
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS search_queue (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  product_ids MEDIUMTEXT NOT NULL
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS orders (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  member_id VARCHAR(255) NOT NULL,
  request_key VARCHAR(32) NOT NULL,
  input_digest VARCHAR(32) NOT NULL,
  status VARCHAR(16) NOT NULL,
  total BIGINT NOT NULL,
  shipping_address TEXT,
  payment_reference VARCHAR(255),
  tracking_number VARCHAR(255),
  placed_at BIGINT NOT NULL,
  expires_at BIGINT,
  paid_at BIGINT,
  UNIQUE INDEX orders_by_request (request_key),
  INDEX orders_by_member (member_id, id),
  INDEX orders_by_status (status, id),
  INDEX orders_by_expires_at (expires_at),
  INDEX orders_by_paid_at (paid_at)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS order_lines (
  order_id INT NOT NULL,
  position INT NOT NULL,
  product_id INT NOT NULL,
  name VARCHAR(1000) NOT NULL,
  unit_price BIGINT NOT NULL,
  quantity INT NOT NULL,
  PRIMARY KEY (order_id, position),
  FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE RESTRICT
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS promotions (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  title VARCHAR(255) NOT NULL,
  starts_at BIGINT NOT NULL,
  ends_at BIGINT NOT NULL,
  win_probability DOUBLE NOT NULL,
  INDEX promotions_by_ends_at (ends_at, id, starts_at)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS rewards (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  promotion_id INT NOT NULL,
  name VARCHAR(255) NOT NULL,
  quantity INT NOT NULL,
  remaining INT NOT NULL,
  INDEX rewards_by_promotion (promotion_id),
  FOREIGN KEY (promotion_id) REFERENCES promotions (id) ON DELETE RESTRICT
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS promotion_entries (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  promotion_id INT NOT NULL,
  member_id VARCHAR(255) NOT NULL,
  day VARCHAR(10) NOT NULL,
  reward_id INT,
  won INT NOT NULL,
  UNIQUE INDEX entries_by_day (promotion_id, day, member_id),
  INDEX entries_by_member (member_id, id),
  INDEX entries_by_outcome (promotion_id, won, id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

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

CREATE TABLE IF NOT EXISTS sales (
  period VARCHAR(11) NOT NULL,
  product_id INT NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (period, product_id),
  INDEX sales_by_amount (period, amount DESC, product_id)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS settlement (
  id INT NOT NULL PRIMARY KEY,
  zone VARCHAR(64) NOT NULL,
  settled_to VARCHAR(10),
  corrected INT NOT NULL DEFAULT 0
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE TABLE IF NOT EXISTS like_gains (
  product_id INT NOT NULL,
  period VARCHAR(10) NOT NULL,
  amount INT NOT NULL,
  brand_id INT,
  PRIMARY KEY (product_id, period),
  INDEX like_gains_by_amount (period, amount),
  INDEX like_gains_by_brand (brand_id, period, amount)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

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
