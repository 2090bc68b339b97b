const OF_A_RUN = ['runs', 'tasks', 'calls', 'checks', 'slots', 'worktrees', 'events', 'comments']

/** A row is a JSON document, checked by its schema in rows/. Deleting a run deletes all that is its. */
const documents = (name: string): string => `
  CREATE TABLE ${name} (
    id TEXT PRIMARY KEY,
    run_id TEXT REFERENCES run_index (id) ON DELETE CASCADE,
    doc TEXT NOT NULL
  ) STRICT;
  CREATE INDEX ${name}_by_run ON ${name} (run_id);
`

export const APP_TABLES = `
  CREATE TABLE run_index (
    id TEXT PRIMARY KEY,
    revision INTEGER NOT NULL,
    settled INTEGER NOT NULL,
    summary TEXT NOT NULL
  ) STRICT;
  CREATE INDEX unsettled_runs ON run_index (id) WHERE NOT settled;

  CREATE TABLE specs (
    run_id TEXT PRIMARY KEY REFERENCES run_index (id) ON DELETE CASCADE,
    text TEXT NOT NULL
  ) STRICT;

  ${[...OF_A_RUN, 'drafts', 'providers', 'blocks', 'proofs', 'repositories', 'locks', 'preferences'].map(documents).join('')}
`

/** Earlier versions kept a pull request's address only in the run's last delivery. */
export const PULL_REQUESTS = `
  ${documents('pull_requests')}
  INSERT INTO pull_requests
    SELECT id, id, json_object('id', id, 'runId', id, 'url', doc ->> '$.delivery.url', 'pushed', doc ->> '$.delivery.head')
    FROM runs WHERE doc ->> '$.delivery.url' IS NOT NULL;

  CREATE INDEX waking_runs ON run_index (summary ->> 'wakesAt') WHERE summary ->> 'wakesAt' IS NOT NULL;
`

export const NOTIFICATIONS = documents('notifications')

export const DISPATCHES = documents('dispatches')
