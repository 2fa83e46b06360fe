CREATE TABLE search_documents (
  id INTEGER NOT NULL PRIMARY KEY,
  version INTEGER NOT NULL,
  obscurity INTEGER NOT NULL,
  price BIGINT,
  year INTEGER,
  rating INTEGER,
  signature BIGINT NOT NULL,
  terms TEXT NOT NULL
);

CREATE INDEX search_documents_by_obscurity ON search_documents (obscurity, id, signature);

CREATE INDEX search_documents_by_price ON search_documents (price, id, signature);

CREATE INDEX search_documents_by_year ON search_documents (year, id, signature);

CREATE INDEX search_documents_by_rating ON search_documents (rating, id, signature);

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
