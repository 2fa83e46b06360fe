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
  deleted INTEGER NOT NULL DEFAULT 0
);

CREATE UNIQUE INDEX products_by_sku ON products (sku, deleted);

CREATE INDEX products_by_updated_at ON products (updated_at, id, deleted);

CREATE INDEX products_by_like_count ON products (like_count, id, deleted);

CREATE INDEX products_by_price ON products (price, id, deleted);

CREATE INDEX products_by_brand_updated_at ON products (brand_id, updated_at, id, deleted);

CREATE INDEX products_by_brand_like_count ON products (brand_id, like_count, id, deleted);

CREATE INDEX products_by_brand_price ON products (brand_id, price, id, deleted);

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
