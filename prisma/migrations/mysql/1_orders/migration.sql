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
