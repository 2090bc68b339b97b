import { join } from 'node:path'
import type { Templates } from '../../shared/naming.ts'
import { type Commands, NO_COMMANDS } from '../../shared/views/repository.ts'
import { readFileAt } from '../git/read-files.ts'
import type { Repository } from '../git/repository.ts'
import { readText } from '../prompts/read-text.ts'
import { parseDownbeatJson } from './downbeat-json.ts'
import { proposeCommands } from './propose/propose.ts'

/**
 * A repository's commands for a run on `commit`. The checkout's `downbeat.json` comes first, so that
 * an edit counts before it is committed. The commands that it leaves out are proposed.
 */
export async function readCommands(
  repo: Repository,
  commit: string,
): Promise<{
  commands: Commands
  source: 'downbeat.json' | 'proposed'
  given: Partial<Commands>
  templates: Templates
}> {
  const file = join(repo.root, 'downbeat.json')
  const text = readText(file) ?? (await readFileAt(repo, commit, 'downbeat.json'))
  const { templates = {}, ...given } = parseDownbeatJson(text ?? '{}', file)
  const proposed = await proposeCommands(repo, commit)
  return {
    commands: {
      ...NO_COMMANDS,
      ...proposed,
      ...given,
    },
    given,
    templates,
    source: text === null ? 'proposed' : 'downbeat.json',
  }
}
