import { resolve } from 'node:path'
import { type Command, Option } from 'commander'
import { InputError } from '../../../shared/input-error.ts'
import { describeOpenings, openingsOf } from '../../../shared/sandbox.ts'
import { PROVIDER_CHOICE, type RunSettings, runSettingsSchema } from '../../../shared/settings.ts'
import { placeInWords } from '../../../shared/views/queue.ts'
import type { RunView } from '../../../shared/views/run.ts'
import { EXIT } from '../exit-codes.ts'
import { followAndReport } from '../follow.ts'
import {
  addWorkerOptions,
  agentName,
  agentsOption,
  ceilingOf,
  type MaxTokens,
  maxTokensOption,
  noWaitOption,
  shellCommands,
  testCommandLine,
  type WorkerOptions,
  workerSettings,
} from '../options.ts'
import { confirm } from '../report.ts'
import { withApp } from '../session.ts'
import { showAssumptions } from '../show/plan.ts'
import { describeBase, showFindings, showWorkers } from '../show/run.ts'
import { type Line, styled, table } from '../show/text.ts'
import type { Terminal } from '../terminal.ts'

type Settings = Pick<
  RunSettings,
  | 'agent'
  | 'planner'
  | 'agents'
  | 'scheduling'
  | 'pauseAfterWave'
  | 'permissions'
  | 'onLimit'
  | 'verify'
  | 'reviewer'
>

interface RunOptions extends Partial<Settings>, WorkerOptions {
  repo: string
  base?: string
  plan?: string
  includeDone?: boolean
  tag?: string
  convert?: boolean
  quick?: boolean
  yes?: boolean
  after?: string
  at?: string
  wait: boolean
  check?: string[]
  /** False after `--no-checks`. */
  checks: boolean
  setup?: string[]
  testCommand?: string
  maxTokens?: MaxTokens
  onFailure?: RunSettings['failurePolicy']
}

const examples = `
Examples:
  downbeat run spec.md --check "npm test"
  downbeat run spec.md --plan tasks.md --yes --agent codex
  downbeat run plan.md --plan plan.md --convert
  downbeat run "#42" --repo ~/shop
  downbeat run --quick "Rename the config loader"
  pbpaste | downbeat run -`

export function addRunCommand(program: Command, terminal: Terminal): void {
  const command = program
    .command('run')
    .description('plan a spec, and stop for review')
    .argument('<SPEC>', 'a file, - for stdin, a GitHub issue ("#42" or its address), or a sentence')
    .option('--repo <DIR>', 'the repository', '.')
    .option('--base <REF>', 'the branch or commit to start from, in place of HEAD')
    .option('--plan <FILE>', "bring a plan: Downbeat's, another tool's, or one in prose")
    .option('--convert', 'with --plan: let the planner convert a plan in prose, for review')
    .option('--include-done', 'with --plan: keep the tasks that are marked done')
    .option('--tag <TAG>', 'with --plan: the Task Master tag')
    .addOption(
      new Option('--quick', 'make the spec the only task, with no plan to approve').conflicts(
        'plan',
      ),
    )
    .option('-y, --yes', 'carry out the plan without review')
    .addOption(
      new Option(
        '--after <RUN>',
        "plan now; start from that run's branch once it is done",
      ).conflicts('base'),
    )
    .option('--at <TIME>', 'plan now; start then: "18:00", "tomorrow 6am", "in 2 hours"')
    .addOption(noWaitOption())
    .option('--agent <PROVIDER[:MODEL]>', PROVIDER_CHOICE, agentName)
    .option('--planner <PROVIDER[:MODEL]>', 'who plans, if not --agent', agentName)
    .option('--reviewer <PROVIDER[:MODEL]>', 'who reviews, if not another CLI', agentName)
    .addOption(
      new Option('--verify <LEVEL>', 'what must show that a task is done').choices(
        runSettingsSchema.shape.verify.options,
      ),
    )
    .addOption(agentsOption('the most agents at once in this run'))
    .addOption(maxTokensOption('pause for a person at this ceiling: 500000, 500k, 1.5M'))
    .option('--check <COMMAND>', "a check, in place of the repository's; repeatable", shellCommands)
    .option('--no-checks', 'land work without running any check')
    .option(
      '--test-command <COMMAND>',
      'runs the test files that {files} stands for',
      testCommandLine,
    )
    .option('--setup <COMMAND>', 'a command that prepares a worktree; repeatable', shellCommands)
    .addOption(
      new Option('--scheduling <MODE>', 'start a task once it can, or wave by wave').choices([
        'eager',
        'waves',
      ]),
    )
    .addOption(
      new Option('--pause-after-wave', 'stop after each wave').implies({ scheduling: 'waves' }),
    )
    .addOption(
      new Option('--on-failure <POLICY>', 'what a failed task does to later ones').choices([
        'halt',
        'continue',
      ]),
    )
    .addOption(
      new Option('--on-limit <POLICY>', 'at a usage limit, wait or use the other CLI').choices([
        'wait',
        'switch',
      ]),
    )
    .addOption(
      new Option('--permissions <LEVEL>', 'what confines agents, set-up and checks').choices(
        runSettingsSchema.shape.permissions.options,
      ),
    )
  addWorkerOptions(command)
    .addHelpText('after', examples)
    .action((spec: string, options: RunOptions) => run(terminal, spec, options))
}

async function run(terminal: Terminal, source: string, options: RunOptions): Promise<void> {
  const {
    repo: folder,
    base,
    plan,
    includeDone,
    tag,
    convert,
    quick,
    yes,
    after,
    at,
    wait,
    check,
    checks,
    setup,
    testCommand,
    onFailure,
    maxTokens,
    temporal,
    remote,
    travel,
    ...given
  } = options
  if (plan === undefined && (convert || includeDone || tag !== undefined)) {
    throw new InputError(
      '--convert, --include-done and --tag say how to read a plan. Name one with --plan.',
    )
  }
  if (!checks && check) throw new InputError('Give --check or --no-checks, not both.')
  if (given.pauseAfterWave && given.scheduling === 'eager') {
    throw new InputError('--pause-after-wave needs --scheduling waves.')
  }

  // Files are read before the app opens, so that a bad one leaves not even a data folder.
  const repo = resolve(folder)
  const { readSpec } = await import('../read-spec.ts')
  const { bringPlan } = await import('../../planning/bring-plan.ts')
  const spec = await readSpec(source, repo)
  const brought = plan === undefined ? undefined : bringPlan(plan, { includeDone, tag })
  if (brought && 'document' in brought) {
    const offer = `${plan} is in no format that Downbeat reads. The planner can convert it into a plan for review, which uses some of your quota.`
    if (!convert && !(await terminal.confirm(`${offer} Convert it?`)))
      throw new InputError(`${offer} To have it do so, add --convert.`)
    if (yes) terminal.note(['A converted plan stops for review, also with --yes.'])
  }

  await withApp(terminal, async (session) => {
    const { app } = session
    const predecessor = after === undefined ? null : await app.call('run.find', { prefix: after })
    const { runId } = await app.call('run.start', {
      repo,
      after: predecessor?.runId,
      at,
      detached: !wait,
      spec,
      base,
      brought,
      quick,
      settings: {
        ...given,
        ...ceilingOf(maxTokens),
        ...workerSettings({ temporal, remote, travel }),
        ...(yes && { requireReview: false }),
        ...(onFailure && { failurePolicy: onFailure }),
      },
      // The repository's quick checks stand in for its own checks, not for these.
      commands: {
        ...(setup && { setup }),
        ...(testCommand && { testCommand }),
        ...((check || !checks) && { checks: check ?? [], quickChecks: [] }),
      },
      // Starting a run from a shell is the consent, as it is for `make`. The commands are shown.
      consent: true,
    })
    const started = await session.app.call('run.get', { runId })
    // A plan that stops for review lists them there.
    const assumed = brought && !started.settings.requireReview ? brought.assumptions : []
    terminal.note(showStart(started, assumed))
    if (wait) return followAndReport(session, started)
    await confirm(session, runId, `Recorded ${runId}. If no console is open: downbeat resume --all`)
    return EXIT.done
  })
}

const untested = {
  level: 'warning',
  text: 'No checks: work will land untested. Name some with --check, or in downbeat.json.',
} as const

export function showStart(run: RunView, assumptions: string[] = []): Line[] {
  const { setup, checks, testCommand, tests, format } = run.commands
  return [
    ...table([
      ['Run', styled('bold', run.id)],
      ['Base', `${describeBase(run)} in ${run.repo}`],
      ...(run.queued ? [['Starts', placeInWords(run.queued, Date.now())]] : []),
      ...setup.map((command) => ['Set-up', command]),
      ...checks.map((command) => ['Check', command]),
      ...showWorkers(run),
      ...run.commands.teardown.map((command) => ['Teardown', command]),
      ...run.commands.env.map((line) => ['Variable', line]),
      ...(testCommand ? [['Tests', testCommand]] : []),
      ...(tests.length > 0 ? [['Test files', tests.join(', ')]] : []),
      ...(format ? [['Format', format]] : []),
      ...openingsOf(run.commands.sandbox).map((opening) => [
        'Sandbox',
        `allows ${describeOpenings([opening])}`,
      ]),
    ]),
    ...showFindings([
      ...run.preflight.filter(({ level }) => level === 'warning' || level === 'error'),
      ...(checks.length > 0 ? [] : [untested]),
    ]),
    ...showAssumptions(assumptions),
    '',
  ]
}
