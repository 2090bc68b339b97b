import { readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { listInProse } from '../../shared/wording.ts'
import { namedForCopy, untrackedMatching } from '../git/copy-ignored.ts'
import type { RunRow } from '../store/rows/run.ts'
import { type Job, MAX_CARGO_BYTES } from './job.ts'

type Sender = Pick<RunRow, 'repo' | 'commands' | 'settings'>

/** The files of `copy`, by whether the user has named them for travel as well. */
export async function sortCopied({
  repo,
  commands,
  settings,
}: Sender): Promise<{ travel: string[]; stay: string[] }> {
  const copied = await namedForCopy(repo, commands.copy)
  const named = new Set(await untrackedMatching(repo, settings.travel))
  return {
    travel: copied.filter((path) => named.has(path)),
    stay: copied.filter((path) => !named.has(path)),
  }
}

/** They go in the job and not in a commit, which a forge would keep long after its ref is gone. */
export async function readCargo(sender: Sender): Promise<Job['files']> {
  if (sender.settings.travel.length === 0) return []
  const { travel } = await sortCopied(sender)
  const files: Job['files'] = []
  let bytes = 0
  for (const path of travel) {
    const file = join(sender.repo.root, path)
    const { size, mode } = await stat(file)
    bytes += size + path.length
    if (bytes > MAX_CARGO_BYTES)
      throw new InputError(
        `The files named for travel hold more than ${MAX_CARGO_BYTES / 1024} KiB: ${listInProse(travel)}. Name fewer, or have set-up fetch them.`,
      )
    files.push({ path, executable: (mode & 0o100) !== 0, content: await readFile(file, 'base64') })
  }
  return files
}
