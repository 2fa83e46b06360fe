CREATE TABLE orders (
  id INTEGER NOT NULL PRIMARY KEY,
  member_id TEXT NOT NULL,
  request_key TEXT NOT NULL,
  input_digest TEXT NOT NULL,
  status TEXT NOT NULL,
  total BIGINT NOT NULL,
  shipping_address TEXT,
  payment_reference TEXT,
  tracking_number TEXT,
  placed_at BIGINT NOT NULL,
  expires_at BIGINT,
  paid_at BIGINT
);

CREATE UNIQUE INDEX orders_by_request ON orders (request_key);

CREATE INDEX orders_by_member ON orders (member_id, id);

CREATE INDEX orders_by_status ON orders (status, id);

CREATE INDEX orders_by_expires_at ON orders (expires_at);

CREATE INDEX orders_by_paid_at ON orders (paid_at);

CREATE TABLE order_lines (
  order_id INTEGER NOT NULL REFERENCES orders (id) ON DELETE RESTRICT,
  position INTEGER NOT NULL,
  product_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  unit_price BIGINT NOT NULL,
  quantity INTEGER NOT NULL,
  PRIMARY KEY (order_id, position)
) WITHOUT ROWID;
