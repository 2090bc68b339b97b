import type { Command } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import type { BranchView, DiffScope } from '../../../shared/views/changes.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { unjudgedNote } from '../../../shared/wording.ts'
import { EXIT } from '../exit-codes.ts'
import { findTask } from '../find-task.ts'
import { wholeNumber } from '../options.ts'
import { withRun } from '../session.ts'
import type { Terminal } from '../terminal.ts'

interface Options {
  wave?: number
  commit?: string
  against?: string
  search?: string
}

export function addDiffCommand(program: Command, terminal: Terminal): void {
  program
    .command('diff <RUN> [TASK]')
    .description("print a run's or a task's changes as a patch")
    .option('--wave <N>', "only this wave's work", wholeNumber(9999))
    .option('--commit <ID>', 'only this commit, which no task made')
    .option('--against <RUN>', "from that run's branch to this one's")
    .option('--search <WORDS>', 'list the lines of the diff that hold the words')
    .action((prefix: string, task: string | undefined, options: Options) =>
      withRun(terminal, prefix, async ({ app }, run) => {
        const runId = run.id
        const branch = await app.call('diff.branch', { runId })
        const other =
          options.against === undefined
            ? undefined
            : await app.call('run.find', { prefix: options.against })
        const scope = scopeOf(run, branch, task, { ...options, against: other?.runId })
        if (scope.kind === 'run') terminal.note(showBranch(run, branch))

        if (options.search !== undefined) {
          if (options.search.trim() === '') throw new InputError('Give --search a word to find.')
          const found = await app.call('diff.search', { runId, scope, text: options.search })
          if (found.more) terminal.note(['The search stopped early, so there may be more.'])
          else if (found.matches.length === 0) terminal.note(['No line of the diff matches.'])
          const lines = found.matches.map(
            ({ path, line, side, text }) =>
              `${path}:${line}${side === 'old' ? ' (removed)' : ''}  ${text}`,
          )
          terminal.result(found, lines)
          return EXIT.done
        }

        const files = await app.call('diff.files', { runId, scope })
        const notes = files.flatMap(({ path, notes: all }) => all.map((note) => ({ path, note })))
        terminal.note(notes.map(({ path, note }) => `${path}: ${note}`))
        const patch = await app.call('diff.whole', { runId, scope })
        if (patch.length === 0) terminal.note([`${nameOf(scope) ?? runId} has no changes.`])
        terminal.document({ patch: new TextDecoder().decode(patch), branch, notes }, patch)
        return EXIT.done
      }),
    )
}

function scopeOf(
  run: RunView,
  { commits }: BranchView,
  task: string | undefined,
  { wave, commit, against }: Options,
): DiffScope {
  if ([task, wave, commit, against].filter((each) => each !== undefined).length > 1)
    throw new InputError('Give only one of a task, --wave, --commit and --against.')
  if (against !== undefined) return { kind: 'against', runId: against }
  if (task !== undefined) return { kind: 'task', taskId: findTask(run, task).id }
  if (wave !== undefined) {
    const waves = [...new Set(run.tasks.map((each) => each.wave + 1))].sort((a, b) => a - b)
    if (waves.includes(wave)) return { kind: 'wave', wave: wave - 1 }
    throw new InputError(`The run has no wave ${wave}. It has: ${waves.join(', ') || 'none'}.`)
  }
  if (commit === undefined) return { kind: 'run' }
  const [found, other] = commits.filter((each) => each.commit.startsWith(commit))
  if (found && !other) return { kind: 'commit', commit: found.commit }
  const known = commits.map((each) => each.commit.slice(0, 7)).join(', ') || 'none'
  throw new InputError(`"${commit}" is not one of the commits that no task made: ${known}.`)
}

function nameOf(scope: DiffScope): string | null {
  if (scope.kind === 'wave') return `Wave ${scope.wave + 1}`
  if (scope.kind === 'against') return `Against ${scope.runId}, it`
  if (scope.kind === 'commit') return scope.commit.slice(0, 7)
  return scope.kind === 'task' ? scope.taskId : null
}

const showBranch = (run: RunView, { commits, judged, tip }: BranchView): string[] => [
  ...commits.map(
    ({ commit, subject, author }) => `No task made ${commit.slice(0, 7)}: ${subject} (${author})`,
  ),
  ...(judged ? [] : [unjudgedNote(run.branch, tip)]),
]
