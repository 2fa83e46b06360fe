CREATE TABLE shop (
  id INTEGER NOT NULL PRIMARY KEY,
  uuid TEXT NOT NULL,
  currency TEXT NOT NULL,
  pruned_to BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE changes (
  id INTEGER NOT NULL PRIMARY KEY,
  tags TEXT NOT NULL
);

CREATE TABLE brands (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  name_key TEXT NOT NULL
);

CREATE UNIQUE INDEX brands_by_name ON brands (name_key);

CREATE TABLE products (
  id INTEGER NOT NULL PRIMARY KEY,
  sku TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT,
  image_url TEXT,
  price BIGINT,
  stock INTEGER NOT NULL,
  brand_id INTEGER REFERENCES brands (id) ON DELETE RESTRICT,
  like_count INTEGER NOT NULL DEFAULT 0,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  deleted INTEGER NOT NULL DEFAULT 0,
  sold_out INTEGER NOT NULL DEFAULT 0
);

CREATE UNIQUE INDEX products_by_sku ON products (sku, deleted);

CREATE INDEX products_by_updated_at ON products (updated_at, id, deleted, sold_out, price);

CREATE INDEX products_by_like_count ON products (like_count, id, deleted, sold_out, price);

CREATE INDEX products_by_price ON products (price, id, deleted);

CREATE INDEX products_by_brand_updated_at ON products (brand_id, updated_at, id, deleted, sold_out, price);

CREATE INDEX products_by_brand_like_count ON products (brand_id, like_count, id, deleted, sold_out, price);

CREATE INDEX products_by_brand_price ON products (brand_id, price, id, deleted, sold_out, updated_at, like_count);

CREATE INDEX products_by_stock ON products (sold_out, price, id, deleted, brand_id, updated_at, like_count);

CREATE TABLE likes (
  member_id TEXT NOT NULL,
  product_id INTEGER NOT NULL,
  liked_at BIGINT NOT NULL,
  PRIMARY KEY (member_id, product_id)
) WITHOUT ROWID;

CREATE INDEX likes_by_member ON likes (member_id, liked_at, product_id);

CREATE TABLE books (
  product_id INTEGER NOT NULL PRIMARY KEY,
  authors TEXT NOT NULL,
  isbn13 TEXT,
  published_year INTEGER,
  category_id INTEGER,
  rating REAL,
  popularity INTEGER NOT NULL DEFAULT 0,
  page_count INTEGER,
  weight_grams INTEGER,
  dimensions TEXT
);

CREATE UNIQUE INDEX books_by_isbn ON books (isbn13);

CREATE INDEX books_by_category ON books (category_id);

CREATE TABLE chapters (
  product_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  title TEXT NOT NULL,
  PRIMARY KEY (product_id, position)
) WITHOUT ROWID;

CREATE TABLE categories (
  id INTEGER NOT NULL PRIMARY KEY,
  parent_id INTEGER NOT NULL,
  name TEXT NOT NULL,
  name_key TEXT NOT NULL
);

CREATE UNIQUE INDEX categories_by_name ON categories (name_key);

CREATE INDEX categories_by_parent ON categories (parent_id);

CREATE TABLE search_documents (
  id INTEGER NOT NULL PRIMARY KEY,
  version INTEGER NOT NULL,
  obscurity INTEGER NOT NULL,
  price BIGINT,
  year INTEGER,
  rating INTEGER,
  in_stock INTEGER NOT NULL,
  signature BIGINT NOT NULL,
  terms TEXT NOT NULL
);

CREATE INDEX search_documents_by_obscurity ON search_documents (obscurity, id, signature, price, year, rating, in_stock);

CREATE INDEX search_documents_by_price ON search_documents (price, id, signature, obscurity, year, rating, in_stock);

CREATE INDEX search_documents_by_year ON search_documents (year, id, signature, obscurity, price, rating, in_stock);

CREATE INDEX search_documents_by_rating ON search_documents (rating, id, signature, obscurity, price, year, in_stock);

CREATE INDEX search_documents_by_in_stock ON search_documents (in_stock, id, signature, obscurity, price, year, rating);

-- The application has cut the terms already, so only a space may part them here.
CREATE VIRTUAL TABLE search_postings USING fts5 (
  terms, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '+#%@=^'"
);

CREATE TABLE search_suggestions (
  band INTEGER NOT NULL,
  spelling TEXT NOT NULL,
  source INTEGER NOT NULL,
  product_id INTEGER NOT NULL,
  obscurity INTEGER NOT NULL,
  PRIMARY KEY (band, spelling, source, product_id)
) WITHOUT ROWID;

CREATE INDEX search_suggestions_by_product ON search_suggestions (product_id);

CREATE TABLE search_state (
  role TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL,
  built_to INTEGER NOT NULL DEFAULT 0,
  sent_to BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE search_queue (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  product_ids TEXT NOT NULL
);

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

CREATE TABLE promotions (
  id INTEGER NOT NULL PRIMARY KEY,
  title TEXT NOT NULL,
  starts_at BIGINT NOT NULL,
  ends_at BIGINT NOT NULL,
  win_probability REAL NOT NULL
);

CREATE INDEX promotions_by_ends_at ON promotions (ends_at, id, starts_at);

CREATE TABLE rewards (
  id INTEGER NOT NULL PRIMARY KEY,
  promotion_id INTEGER NOT NULL REFERENCES promotions (id) ON DELETE RESTRICT,
  name TEXT NOT NULL,
  quantity INTEGER NOT NULL,
  remaining INTEGER NOT NULL
);

CREATE INDEX rewards_by_promotion ON rewards (promotion_id);

CREATE TABLE promotion_entries (
  id INTEGER NOT NULL PRIMARY KEY,
  promotion_id INTEGER NOT NULL,
  member_id TEXT NOT NULL,
  day TEXT NOT NULL,
  reward_id INTEGER,
  won INTEGER NOT NULL
);

CREATE UNIQUE INDEX entries_by_day ON promotion_entries (promotion_id, day, member_id);

CREATE INDEX entries_by_member ON promotion_entries (member_id, id);

CREATE INDEX entries_by_outcome ON promotion_entries (promotion_id, won, id);

CREATE TABLE jobs (
  id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  schedule TEXT,
  payload TEXT NOT NULL,
  run_at BIGINT,
  worker TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  failed_at BIGINT,
  last_error TEXT
);

CREATE UNIQUE INDEX jobs_by_schedule ON jobs (schedule);

CREATE INDEX jobs_by_run_at ON jobs (name, run_at);

CREATE INDEX jobs_by_failed_at ON jobs (failed_at);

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
  brand_id INTEGER,
  PRIMARY KEY (product_id, period)
) WITHOUT ROWID;

CREATE INDEX like_gains_by_amount ON like_gains (period, amount);

CREATE INDEX like_gains_by_brand ON like_gains (brand_id, period, amount);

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
