CREATE TABLE IF NOT EXISTS search_documents (
  id INT NOT NULL PRIMARY KEY,
  version INT NOT NULL,
  obscurity INT NOT NULL,
  price BIGINT,
  year INT,
  rating INT,
  signature BIGINT NOT NULL,
  terms MEDIUMTEXT NOT NULL,
  INDEX search_documents_by_obscurity (obscurity, id, signature),
  INDEX search_documents_by_price (price, id, signature),
  INDEX search_documents_by_year (year, id, signature),
  INDEX search_documents_by_rating (rating, id, signature)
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
