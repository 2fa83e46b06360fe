CREATE TABLE sales (
  period TEXT NOT NULL,
  product_id INTEGER NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (period, product_id)
) WITHOUT ROWID;

CREATE INDEX sales_by_amount ON sales (period, amount DESC, product_id);

CREATE TABLE settlement (
  id INTEGER NOT NULL PRIMARY KEY,
  zone TEXT NOT NULL,
  settled_to TEXT,
  corrected INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE like_gains (
  product_id INTEGER NOT NULL,
  period TEXT NOT NULL,
  amount INTEGER NOT NULL,
  PRIMARY KEY (product_id, period)
) WITHOUT ROWID;

CREATE INDEX like_gains_by_amount ON like_gains (period, amount);

CREATE INDEX books_by_category ON books (category_id);
