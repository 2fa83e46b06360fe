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
  PRIMARY KEY (product_id, period),
  INDEX like_gains_by_amount (period, amount)
) CHARACTER SET utf8mb4 /*M! COLLATE utf8mb4_nopad_bin */ /*!80000 COLLATE utf8mb4_0900_bin */;

CREATE INDEX books_by_category ON books (category_id);
