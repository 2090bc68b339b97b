import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError } from '../../shared/input-error.ts'
import { providerSchema, splitAgent } from '../../shared/settings.ts'
import type { PreflightFinding } from '../../shared/views/repository.ts'
import { lookForProvider } from '../fleet/agents/providers.ts'
import { proveBaseline } from '../fleet/checks/baseline.ts'
import { describeFailure, outputOf } from '../fleet/checks/execute.ts'
import { deleteSpareWorktrees } from '../fleet/clean-up.ts'
import { type Fleet, readSettings } from '../fleet/fleet.ts'
import { code } from '../fleet/markdown.ts'
import { requireGit } from '../git/version.ts'
import { stop } from '../process/supervisor.ts'
import { jobFolder } from '../fleet/fleet.ts'
import { openDatabase } from '../store/database.ts'
import type { RunRow } from '../store/rows/run.ts'
import { openStore } from '../store/store.ts'
import { newRun } from './commands/start.ts'
import type { Context } from './context.ts'
import { aboutProvider, inspect, type Preflight } from './preflight.ts'

const OUTPUT_BYTES = 1500

/** The preflight of a run, without the run. */
export async function examine(context: Context, path: string): Promise<PreflightFinding[]> {
  const settings = readSettings(context.store).run
  const findings: PreflightFinding[] = [
    { level: 'ok', text: `Git ${await requireGit()} is installed.` },
  ]
  const needed = [settings.agent, settings.planner ?? settings.agent].map(
    (agent) => splitAgent(agent).provider,
  )
  const preflight = await inspect(context, path, undefined, settings).catch((error: unknown) => {
    if (error instanceof InputError) return error
    throw error
  })
  const cwd = preflight instanceof InputError ? undefined : preflight.repo.root
  for (const provider of providerSchema.options) {
    const finding = aboutProvider(await lookForProvider(context, provider, cwd))
    findings.push(
      finding.level === 'error' && !needed.includes(provider)
        ? { ...finding, level: 'warning' }
        : finding,
    )
  }
  if (preflight instanceof InputError)
    return [...findings, { level: 'error', text: preflight.message }]
  return [...findings, ...preflight.view.findings, ...(await proveCommands(context, preflight))]
}

/** On a store in memory, so that no run is left in the user's list. Only the proof is kept. */
async function proveCommands(
  context: Context,
  { repo, view }: Preflight,
): Promise<PreflightFinding[]> {
  const { commands, source, branch, commit } = view
  const settings = readSettings(context.store).run
  const particulars = { title: '', branch: '', preflight: [], assumptions: [], settings, commands }
  const run = newRun({
    ...particulars,
    repo: { root: repo.root, commonDir: repo.commonDir },
    base: { branch, commit },
  })
  const database = openDatabase(':memory:')
  const store = { ...openStore(database), proofs: context.store.proofs, locks: context.store.locks }
  const fleet = { ...context, store, home: mkdtempSync(join(context.home, 'doctor-')) }
  const listed = { ...run, repo: '', repoName: '', headline: '', attention: null, endedAt: null }
  store.index.add({ ...listed, status: 'planning', settled: false }, '')
  store.runs.put(run)
  // There is no queue here to wait in.
  store.changes.on('change', () => {
    for (const slot of store.slots.all())
      queueMicrotask(() => store.slots.get(slot.id) && store.slots.put({ ...slot, granted: true }))
  })
  try {
    await proveBaseline(fleet, run.id, context.closing)
    const from =
      source === 'proposed' ? 'proposed from what the repository is' : 'from downbeat.json'
    return await describeBaseline(fleet, store.runs.require(run.id), from)
  } finally {
    await Promise.all(store.checks.all().map((check) => stop(jobFolder(fleet, check))))
    await deleteSpareWorktrees(fleet, run.id)
    await rm(fleet.home, { recursive: true, force: true })
    database.close()
  }
}

async function describeBaseline(
  fleet: Fleet,
  { commands, baselineFailures }: RunRow,
  from: string,
): Promise<PreflightFinding[]> {
  const failed = await Promise.all(
    baselineFailures.map(async (failure) => ({
      level: 'error' as const,
      text: `${describeFailure(failure)} on the base commit, in a fresh worktree:\n${await outputOf(fleet, failure.checkId, OUTPUT_BYTES)}`.trim(),
    })),
  )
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
