import { stripVTControlCharacters } from 'node:util'
import { ForgeError, gh, type Gh } from './run-gh.ts'

const MOST = { lines: 150, characters: 12_000 }
const ERROR = '##[error]'

/** The failing part of an Actions job's log. Null where GitHub has none to give, as when it has expired. */
export async function readFailure(
  context: Gh,
  pullRequest: string,
  jobId: number,
): Promise<string | null> {
  const { host, pathname } = new URL(pullRequest)
  const repository = pathname.split('/').slice(1, 3).join('/')
  // `gh run view --log-failed` has nothing to show until the whole workflow has ended.
  const args = ['api', `repos/${repository}/actions/jobs/${jobId}/logs`, `--hostname=${host}`]
  try {
    return failingPart(await gh(context, [...args, ...(await coloursAllowed(context))]))
  } catch (error) {
    if (error instanceof ForgeError && error.kind === 'refused') return null
    throw error
  }
}

/** A newer `gh` prints no log with colours in it unless told to, and an older one refuses the flag. */
async function coloursAllowed(context: Gh): Promise<string[]> {
  const flag = '--allow-escape-sequences'
  return (await gh(context, ['api', '--help'])).includes(flag) ? [flag] : []
}

/** The command of the step that failed, and the end of its output. */
export function failingPart(log: string): string {
  const lines = stripVTControlCharacters(log)
    .split(/\r?\n/)
    .map((line) => line.replace(/^\uFEFF?\d{4}-\S+Z ?/, ''))
  const isStep = (line: string): boolean => line.startsWith('##[group]Run ')
  // The runner's own error comes last. Earlier ones may be of a step that was allowed to fail.
  const end = lines.findLastIndex((line) => line.startsWith(ERROR)) + 1 || lines.length
  const start = lines.slice(0, end).findLastIndex(isStep)
  const afterHeader = start < 0 ? 0 : lines.indexOf('##[endgroup]', start) + 1 || start + 1
  const output = lines.slice(afterHeader, end).join('\n').trim()
  const tail = output.split('\n').slice(-MOST.lines).join('\n').slice(-MOST.characters)
  return [
    lines[start]?.replace('##[group]', ''),
    tail !== output && '…',
    tail.replaceAll(ERROR, 'Error: '),
  ]
    .filter(Boolean)
    .join('\n')
}
