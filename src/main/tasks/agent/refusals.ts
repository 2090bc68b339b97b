import { isAbsolute, relative, sep } from 'node:path'
import { code } from '../../../shared/markdown.ts'
import type { Denial } from '../../agents/call/call.ts'
import type { Refused, TaskRow } from '../../store/rows/task.ts'
import { untouchedIn } from '../evidence.ts'

const ACTIONS: Partial<Record<string, Refused['action']>> = {
  Write: 'write',
  Edit: 'write',
  NotebookEdit: 'write',
  Read: 'read',
  Grep: 'read',
  Glob: 'read',
  shell: 'run',
}

/** Adds what no prefix can allow: everything but Claude's commands. */
export function withRefusals(earlier: Refused[], denials: Denial[], worktree: string): Refused[] {
  const added = denials.flatMap(({ tool, command }): Refused | [] => {
    if (tool === 'Bash') return []
    const action = ACTIONS[tool] ?? 'use'
    const inside = isAbsolute(command) && action !== 'run' ? relative(worktree, command) : null
    const isInside = inside && !isAbsolute(inside) && inside.split(sep)[0] !== '..'
    return { action, target: isInside ? inside.replaceAll(sep, '/') : command }
  })
  return [...new Map([...earlier, ...added].map((each) => [inWords(each), each])).values()]
}

const VERBS = { write: 'Writing', read: 'Reading', run: 'Running', use: 'Using' }
export const inWords = ({ action, target }: Refused): string => `${VERBS[action]} ${code(target)}`

/** All that the task's agent was refused, a phrase for each. */
export const refusedIn = ({
  denials,
  refusals,
}: Pick<TaskRow, 'denials' | 'refusals'>): string[] => [
  ...denials.map(code),
  ...refusals.map(inWords),
]

/** The files that the agent was kept from writing, and that its change still lacks. */
export function leftUnwritten(task: TaskRow): string[] {
  const byTool = task.refusals.flatMap(({ action, target }) =>
    action === 'write' && !isAbsolute(target) && !task.files.includes(target) ? target : [],
  )
  const isNamed = (path: string): boolean =>
    task.denials.some((line) =>
      line.split(/[\s'"<>]+/).some((word) => word.replace(/^\.\//, '') === path),
    )
  return [...new Set([...byTool, ...untouchedIn(task).filter(isNamed)])]
}
