// A transition touches one page each of runs, context and transitions. No index covers a column
// that it changes, and what is large or rarely written has a table of its own.
export const ENGINE_TABLES = `
CREATE TABLE engine_machines (
  hash TEXT PRIMARY KEY,
  definition TEXT NOT NULL
) STRICT;

CREATE TABLE engine_runs (
  id TEXT PRIMARY KEY,
  parent TEXT REFERENCES engine_runs (id) ON DELETE CASCADE,
  root TEXT NOT NULL,
  machine TEXT NOT NULL,
  hash TEXT NOT NULL,
  created_at REAL NOT NULL,
  state TEXT NOT NULL,
  status TEXT NOT NULL,
  progress TEXT NOT NULL
) STRICT;
CREATE INDEX engine_runs_by_parent ON engine_runs (parent);
CREATE INDEX engine_runs_by_root ON engine_runs (root);

CREATE TABLE engine_context (
  run_id TEXT NOT NULL REFERENCES engine_runs (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  UNIQUE (run_id, key)
) STRICT;

CREATE TABLE engine_fields (
  run_id TEXT PRIMARY KEY REFERENCES engine_runs (id) ON DELETE CASCADE,
  fields TEXT NOT NULL
) STRICT;

CREATE TABLE engine_transitions (
  run_id TEXT NOT NULL REFERENCES engine_runs (id) ON DELETE CASCADE,
  seq INTEGER NOT NULL,
  at REAL NOT NULL,
  from_state TEXT,
  to_state TEXT NOT NULL,
  outcome TEXT NOT NULL,
  label TEXT,
  caused_by TEXT,
  detail TEXT,
  changed TEXT NOT NULL,
  model TEXT,
  PRIMARY KEY (run_id, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE engine_steps (
  run_id TEXT NOT NULL REFERENCES engine_runs (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  result TEXT NOT NULL,
  UNIQUE (run_id, name)
) STRICT;

CREATE TABLE engine_leases (
  root TEXT PRIMARY KEY REFERENCES engine_runs (id) ON DELETE CASCADE,
  engine TEXT NOT NULL,
  pid INTEGER NOT NULL,
  start TEXT NOT NULL
) STRICT;
`
