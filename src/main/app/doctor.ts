import { InputError } from '../../shared/input-error.ts'
import { code } from '../../shared/markdown.ts'
import { openingsOf } from '../../shared/sandbox.ts'
import { providerSchema, splitAgent } from '../../shared/settings.ts'
import type { Commands, PreflightFinding } from '../../shared/views/repository.ts'
import { listInProse } from '../../shared/wording.ts'
import { askForQuota, lookForProvider } from '../capacity/providers.ts'
import { checkBaseline } from '../checks/baseline.ts'
import { describeFailure, outputOf } from '../checks/execute.ts'
import { requireGit } from '../git/version.ts'
import type { RunRow } from '../store/rows/run.ts'
import { readSettings } from '../store/settings.ts'
import type { Tools } from '../store/tools.ts'
import { requireAllowable } from '../workspace/sandbox.ts'
import type { Backend } from './backend.ts'
import { aboutProvider, inspect, type Preflight } from './preflight.ts'
import { withScratchRun } from './scratch-run.ts'

const OUTPUT_BYTES = 1500

/** The preflight of a run, without the run. */
export async function examine(backend: Backend, path: string): Promise<PreflightFinding[]> {
  const settings = readSettings(backend.store).run
  const findings: PreflightFinding[] = [
    { level: 'ok', text: `Git ${await requireGit()} is installed.` },
  ]
  const needed = [settings.agent, settings.planner ?? settings.agent].map(
    (agent) => splitAgent(agent).provider,
  )
  const preflight = await inspectWhole(backend, path).catch((error: unknown) => {
    if (error instanceof InputError) return error
    throw error
  })
  const cwd = preflight instanceof InputError ? undefined : preflight.repo.root
  for (const provider of providerSchema.options) {
    const status = await lookForProvider(backend, provider, cwd)
    if (!status.problem) await askForQuota(backend, provider)
    const finding = aboutProvider(status)
    findings.push(
      finding.level === 'error' && !needed.includes(provider)
        ? { ...finding, level: 'warning' }
        : finding,
    )
  }
  if (preflight instanceof InputError)
    return [...findings, { level: 'error', text: preflight.message }]
  return [
    ...findings,
    ...preflight.view.findings,
    ...(preflight.noSandbox && settings.permissions === 'sandbox'
      ? []
      : await tryCommands(backend, preflight)),
    ...aboutTests(preflight),
  ]
}

async function inspectWhole(backend: Backend, path: string): Promise<Preflight> {
  const preflight = await inspect(backend, path, undefined, readSettings(backend.store).run)
  await requireAllowable(backend, preflight.repo, openingsOf(preflight.view.commands.sandbox))
  return preflight
}

/** Neither command is run: one needs a task's files, and the other changes them. */
function aboutTests({ view: { commands }, given }: Preflight): PreflightFinding[] {
  const { testCommand, tests, format } = commands
  const from = (key: keyof Commands): string => (key in given ? 'from downbeat.json' : 'proposed')
  return [
    testCommand
      ? `A task's own tests run with ${code(testCommand)} (${from('testCommand')}).`
      : 'No test command, so no test is tried without its change. Name a testCommand in downbeat.json.',
    ...(tests.length > 0
      ? [`Tests are the files that match ${listInProse(tests.map(code))}.`]
      : []),
    ...(format ? [`Agents format with ${code(format)} (${from('format')}).`] : []),
  ].map((text) => ({ level: 'info', text }))
}

function tryCommands(backend: Backend, preflight: Preflight): Promise<PreflightFinding[]> {
  const from =
    preflight.view.source === 'proposed'
      ? 'proposed from what the repository is'
      : 'from downbeat.json'
  return withScratchRun(backend, preflight, async (tools, runId) => {
    await checkBaseline(tools, runId, backend.closing)
    const run = tools.store.runs.require(runId)
    return [...describeBaseline(tools, run, from), ...run.preflight]
  })
}

function describeBaseline(
  tools: Tools<'store' | 'home'>,
  { commands, baselineFailures }: RunRow,
  from: string,
): PreflightFinding[] {
  const failed = baselineFailures.map((failure) => ({
    level: 'error' as const,
    text: `${describeFailure(failure)} on the base commit, in a fresh worktree:\n${outputOf(tools, failure.checkId, OUTPUT_BYTES)}`.trim(),
  }))
  if (baselineFailures.some(({ setup }) => setup)) return failed
  const passed = [...new Set([...commands.setup, ...commands.checks, ...commands.quickChecks])]
    .filter((command) => !baselineFailures.some((failure) => failure.command === command))
    .map((command) => ({
      level: 'ok' as const,
      text: `${code(command)} passes on the base commit (${from}).`,
    }))
  const none = {
    level: 'warning' as const,
    text: 'No checks: work would land untested. Name some in downbeat.json.',
  }
  return [...passed, ...failed, ...(commands.checks.length === 0 ? [none] : [])]
}
