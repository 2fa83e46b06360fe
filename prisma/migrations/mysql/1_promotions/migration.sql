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
