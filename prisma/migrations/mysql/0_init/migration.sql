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
  UNIQUE INDEX products_by_sku (sku, deleted),
  INDEX products_by_updated_at (updated_at, id, deleted),
  INDEX products_by_like_count (like_count, id, deleted),
  INDEX products_by_price (price, id, deleted),
  INDEX products_by_brand_updated_at (brand_id, updated_at, id, deleted),
  INDEX products_by_brand_like_count (brand_id, like_count, id, deleted),
  INDEX products_by_brand_price (brand_id, price, id, deleted),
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
  UNIQUE INDEX books_by_isbn (isbn13)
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
