const base = ['engine', 'process', 'prompts']
const work = [...base, 'git', 'store', 'agents', 'project', 'workspace', 'capacity']
const tasks = [...work, 'conductor', 'planning', 'checks', 'turns', 'tasks']

/**
 * What each folder of src/main may import, beside src/shared and itself. A folder that is not listed
 * may import nothing. docs/architecture.md says what each is for.
 * @type {Record<string, string[]>}
 */
export const LAYERS = {
  engine: [],
  process: [],
  prompts: [],
  conductor: ['engine'],
  git: ['process'],
  forge: ['git', 'process'],
  store: ['engine', 'process'],
  agents: ['process', 'prompts'],
  scripted: ['process'],
  project: ['git', 'prompts'],
  planning: [...base, 'conductor', 'git', 'forge', 'store'],
  workspace: ['process', 'git', 'store', 'project'],
  capacity: ['process', 'store', 'agents'],
  checks: work,
  remote: [...work, 'checks'],
  turns: work,
  tasks,
  landing: tasks,
  delivery: [...tasks, 'landing', 'forge'],
  runs: [...tasks, 'landing', 'delivery'],
  app: [...tasks, 'landing', 'delivery', 'runs', 'remote', 'scripted'],
  worker: [...work, 'checks', 'remote', 'runs', 'app'],
  library: [...base, 'conductor', 'git', 'store', 'agents'],
  cli: ['app', 'worker', 'planning', 'process'],
  desktop: ['app', 'process', 'electron'],
}
