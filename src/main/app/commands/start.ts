import type { CallInput, CallOutput, Handlers } from '../../../shared/contract.ts'
import { InputError } from '../../../shared/input-error.ts'
import { code } from '../../../shared/markdown.ts'
import { aboutSignedOut, neededProviders } from '../../../shared/needed-providers.ts'
import type { Constraint } from '../../../shared/plan/constraints.ts'
import { type Plan, planSchema } from '../../../shared/plan/schema.ts'
import { followTasks } from '../../../shared/plan/task-constraints.ts'
import { openingsOf } from '../../../shared/sandbox.ts'
import {
  type ProviderId,
  providerSchema,
  type RunSettings,
  splitAgent,
} from '../../../shared/settings.ts'
import { whileQueued } from '../../../shared/views/queue.ts'
import { NEEDS_FILES } from '../../../shared/views/repository.ts'
import { lookForProvider } from '../../capacity/providers.ts'
import { versionOf } from '../../conductor/state.ts'
import { inspectRepository } from '../../git/inspect.ts'
import { checkPlan, listErrors } from '../../planning/check-plan.ts'
import { approvedPlan, conductorState } from '../../planning/conductor-state.ts'
import { inheritConstraints } from '../../planning/inherit-constraints.ts'
import { specFromText, specTitle } from '../../planning/spec.ts'
import { readLogStyle } from '../../project/naming/log-style.ts'
import { ticketIn } from '../../project/naming/subject.ts'
import { branchNameFor } from '../../project/naming/templates.ts'
import { requireWorkers } from '../../remote/findings.ts'
import { claimBranchName } from '../../runs/branch-name.ts'
import { confinedAs } from '../../runs/queue/leave-queue.ts'
import { readStartTime } from '../../runs/queue/start-time.ts'
import type { RunRow } from '../../store/rows/run.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import { readSettings } from '../../store/settings.ts'
import { requireAllowable } from '../../workspace/sandbox.ts'
import { type Backend, requireRun } from '../backend.ts'
import { requireKnownServers } from '../mcp-servers.ts'
import { newRun, recordRun } from '../new-run.ts'
import { hasConsent, inspect, recordUse, requireProviders, settingsFor } from '../preflight.ts'
import { startingPoint } from '../starting-point.ts'
import { nameOf, requireNotCancelled, requireSameRepository, waitingFor } from './queue.ts'

type Start = Omit<CallInput<'run.start'>, 'brought'> & {
  brought?: CallOutput<'plan.import'>
  /** What it takes over from an earlier run, whose settings it has too. */
  inherited?: { title: string; constraints: Constraint[] }
  /** Work to build on, and the commit of the base that it began from. */
  landed?: { base: string; head: string }
  /** Where that work came from, and the tasks that did it. */
  fork?: { from: RunRow['fork']; tasks: TaskRow[] }
}

export const startHandlers = (backend: Backend): Handlers<'run.start' | 'run.again'> => ({
  'run.start': (input) => startRun(backend, input),

  async 'run.again'({ runId, version: wanted }) {
    const run = requireRun(backend, runId)
    const { repo, base, settings, commandsAtStart } = run
    const state = conductorState(backend, runId)
    if (state.versions.length === 0) throw new InputError('The run has no plan to start from.')
    const version =
      wanted ?? (state.versions[state.current - 1] ? state.current : state.versions.length)
    if (!state.versions[version - 1])
      throw new InputError(`There is no version ${version} of this plan.`)
    const { plan } = versionOf(state, version)
    const current = state.versions[state.current - 1]?.plan ?? approvedPlan(state)
    const constraints = followTasks(state.constraints, current, plan)
    const head = await startingPoint(backend, run, state, version)
    return startRun(backend, {
      repo: repo.root,
      spec: backend.store.index.spec(runId),
      base: base.branch ?? base.commit,
      landed: head === base.commit ? undefined : { base: base.commit, head },
      brought: {
        plan,
        assumptions:
          head === base.commit
            ? []
            : [
                `It builds on the work that landed on ${code(run.branch)}, up to ${head.slice(0, 7)}.`,
              ],
      },
      settings: { ...settings, requireReview: true },
      inherited: { title: run.title, constraints },
      commands: commandsAtStart,
      consent: true,
    })
  },
})

/** Everything that can refuse the run comes before its first row, so that a refusal leaves nothing. */
export async function startRun(backend: Backend, input: Start): Promise<{ runId: string }> {
  const { store } = backend
  const { brought } = input
  const document = brought && 'document' in brought ? brought.document : undefined
  // A plan in prose mostly says what it is for, and has no spec beside it.
  const spec = specFromText(input.spec.trim() || (document?.text ?? ''))
  if (input.quick && brought)
    throw new InputError('A quick run makes the spec its only task, so it takes no plan.')
  const wanted = {
    ...readSettings(store).run,
    ...given(input.settings),
    ...(input.quick && { requireReview: false }),
    // Only a person can tell whether the planner kept to their plan.
    ...(document && { requireReview: true }),
  }
  const at = input.at === undefined ? null : await readStartTime(input.at, store.now())
  const predecessor = await predecessorOf(backend, input)
  // A run that follows another is planned on as much of that one's work as there is.
  const preflight = await inspect(
    backend,
    input.repo,
    predecessor ? (predecessor.base.branch ?? predecessor.head) : input.base,
    wanted,
    predecessor?.head ?? input.landed?.base,
  )
  const { repo, view, given: inFile } = preflight
  // A run that is made from another has that one's names, which were checked when they were typed.
  const before = input.inherited ? wanted.mcpServers : readSettings(store).run.mcpServers
  await requireKnownServers(backend, { wanted: wanted.mcpServers, before }, [repo.root])
  const settings = settingsFor(preflight, wanted)
  // Quick checks stand in for the repository's own checks, and not for others.
  const commands = {
    ...view.commands,
    ...(input.commands?.checks && { quickChecks: [] }),
    // Whoever wants no checks wants no guess at how to run tests either.
    ...(input.commands?.checks?.length === 0 && { testCommand: inFile.testCommand ?? null }),
    ...given(input.commands),
  }
  const misnamed = commands.env.find((line) => !/^(?!DOWNBEAT_)[A-Za-z_]\w*=[^\0]*$/.test(line))
  if (misnamed !== undefined)
    throw new InputError(
      `"${misnamed}" cannot be in env. Write NAME=value, with a name that does not begin with DOWNBEAT_.`,
    )
  if (commands.testCommand?.includes('{files}') === false)
    throw new InputError(`The test command ${NEEDS_FILES}.`)
  await requireAllowable(backend, repo, openingsOf(commands.sandbox))
  if (!input.consent && !hasConsent(store, repo.root, commands)) {
    throw new InputError(
      "This repository's commands are new or have changed. Look at them, and agree to them, first.",
    )
  }
  const plan = input.quick
    ? quickPlan(spec)
    : brought && 'plan' in brought
      ? validPlan(brought.plan, commands.protect)
      : undefined
  const providers = await checkProviders(backend, settings, plan, repo.root)
  const workers = await requireWorkers(backend, { repo, commands, settings }, backend.closing)
  const title = input.inherited?.title ?? (plan?.title || specTitle(spec))
  const constraints = plan && inheritConstraints(input.inherited?.constraints ?? [], plan)

  const style = await readLogStyle(repo, view.commit, await backend.env)
  const ticket = ticketIn(style, [title, view.branch ?? '', spec])
  const naming = { ...preflight.templates, style, ticket }

  const runId = await claimBranchName(store, repo, branchNameFor(title, naming), (branch) => {
    const run = newRun(
      store,
      {
        title,
        repo: { root: repo.root, commonDir: repo.commonDir },
        base: { branch: view.branch, commit: view.commit },
        branch,
        naming,
        settings,
        commands,
        preflight: [
          ...providers,
          ...(predecessor || at !== null ? whileQueued(view.findings) : view.findings),
          ...workers,
        ],
        assumptions: [...(brought?.assumptions ?? []), ...(constraints?.notes ?? [])],
        document,
      },
      input.landed?.head,
    )
    recordUse(store, repo.root, commands)
    const place = { after: predecessor ? nameOf(predecessor) : null, at }
    const queued = place.after || at !== null ? waitingFor(place) : null
    const fork = input.fork?.from ?? null
    recordRun(
      backend,
      { ...run, queued, fork, ...(predecessor && confinedAs(predecessor, run)) },
      spec,
      { initialPlan: plan, constraints: constraints?.kept },
      input.fork?.tasks,
    )
    return run.id
  })
  if (!input.detached) backend.driver.adopt(runId)
  return { runId }
}

async function predecessorOf(backend: Backend, input: Start): Promise<RunRow | undefined> {
  if (input.after === undefined) return undefined
  if (input.base !== undefined)
    throw new InputError(
      "A run that follows another starts from that run's branch, so it takes no base.",
    )
  const predecessor = requireRun(backend, input.after)
  requireSameRepository(await inspectRepository(input.repo), predecessor)
  requireNotCancelled(predecessor)
  return predecessor
}

const given = <Fields extends object>(fields: Fields | undefined): Partial<Fields> =>
  // Dropping entries leaves the rest as they were typed.
  Object.fromEntries(
    Object.entries(fields ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>

function quickPlan(spec: string): Plan {
  const title = specTitle(spec)
  return planSchema.parse({
    title,
    tasks: [{ id: 'task', title, description: 'Do all that the spec asks for.' }],
  })
}

function validPlan(plan: Plan, protect: string[]): Plan {
  const checked = checkPlan(plan, { protect })
  if (!checked.ok) throw new InputError(`The plan is not valid:\n${listErrors(checked.errors)}`)
  return checked.plan
}

export const providersOf = ({ tasks }: Plan, { agent }: RunSettings): ProviderId[] =>
  tasks.map((task) => splitAgent(task.agent ?? agent).provider)

async function checkProviders(
  backend: Backend,
  settings: RunSettings,
  plan: Plan | undefined,
  cwd: string,
): Promise<RunRow['preflight']> {
  const needed = neededProviders(settings, plan)
  // Whether another is there decides who reviews, and if a limit can be sidestepped.
  const spare = providerSchema.options.filter((one) => !needed.includes(one))
  const [findings, ...others] = await Promise.all([
    requireProviders(backend, needed, cwd),
    ...spare.map((one) => lookForProvider(backend, one, cwd)),
  ])
  const signedOut = others.flatMap(({ found, signedIn, problem }) =>
    found && !signedIn && problem ? [aboutSignedOut(problem.message, settings)] : [],
  )
  return [...findings, ...signedOut]
}
