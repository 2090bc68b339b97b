import { z } from 'zod'
import {
  type AppCall,
  appCalls,
  type CallInput,
  type CallOutput,
  type Handlers,
} from '../../shared/contract.ts'
import { InputError } from '../../shared/input-error.ts'
import { goesOn } from '../../shared/views/run.ts'
import { localRunner } from '../checks/local-runner.ts'
import type { Engine } from '../engine/engine.ts'
import { withWorkers } from '../remote/runner.ts'
import { runsAwaited } from '../runs/queue/waiting.ts'
import { seal } from '../store/seal.ts'
import { createEngine } from '../store/sqlite-engine.ts'
import { openStore } from '../store/store.ts'
import type { Tools } from '../store/tools.ts'
import { taskMachine } from '../tasks/pipeline.ts'
import type { App, AppOptions } from './app.ts'
import type { Backend } from './backend.ts'
import { closingHandlers } from './commands/closing.ts'
import { deletionHandlers } from './commands/deletion.ts'
import { diffHandlers } from './commands/diffs.ts'
import { followUpHandlers } from './commands/follow-ups.ts'
import { followingHandlers } from './commands/following.ts'
import { forkHandlers } from './commands/fork.ts'
import { intakeHandlers } from './commands/intake.ts'
import { preferenceHandlers } from './commands/preferences.ts'
import { queryHandlers } from './commands/queries.ts'
import { queueHandlers } from './commands/queue.ts'
import { reviewHandlers } from './commands/review.ts'
import { startHandlers } from './commands/start.ts'
import { pauseRun, steeringHandlers } from './commands/steering.ts'
import { targetHandlers } from './commands/targets.ts'
import { taskHandlers } from './commands/tasks.ts'
import { undoHandlers } from './commands/undo.ts'
import { conductorMachine } from './conductor.ts'
import { explainWriteFault, openDataFolder } from './open-data-folder.ts'
import { Driver } from './driver.ts'
import { follow } from './follow.ts'
import { Notifier } from './notify/notifier.ts'
import { Publisher } from './publisher.ts'
import { refusalOf } from './run-rules.ts'
import { requireSummary } from './views/summary.ts'

/** Wires the store, the engine, the fleet and the planner into one app on a data folder. */
export async function openApp({
  home: folder,
  env,
  surface,
  scripted = false,
  onWarning = () => {},
  now = () => Date.now(),
}: AppOptions): Promise<App> {
  const { home, database, log } = openDataFolder(folder)
  const store = openStore(database, now)

  const engine: Engine = createEngine({
    database,
    now,
    onTransition({ runId, from, to, outcome }, { root }) {
      log('transition', { run: runId, from, to, outcome })
      store.index.touch(root)
    },
  })
  const machine = { store, home, env: Promise.resolve(env) }
  const tools: Tools = { ...machine, engine, checks: withWorkers(machine, localRunner(machine)) }
  const conductor = conductorMachine(tools)
  const task = taskMachine(tools)
  engine.register(conductor, task)

  const followed = new Set<string>()
  const notifier = new Notifier(tools, onWarning)
  const driver = new Driver(
    tools,
    task,
    (runId) =>
      surface === 'console' ||
      followed.values().some((id) => id === runId || runsAwaited(store, id).includes(runId)),
    notifier,
    log,
  )
  const closing = new AbortController()
  const backend: Backend = {
    ...tools,
    surface,
    conductor,
    taskMachine: task,
    driver,
    closing: closing.signal,
  }
  const publisher = new Publisher(backend, scripted)
  const handlers: Handlers<AppCall> = {
    overview: () => publisher.overview(),
    ...preferenceHandlers(backend),
    ...intakeHandlers(backend),
    ...startHandlers(backend),
    ...reviewHandlers(backend),
    ...steeringHandlers(backend),
    ...queueHandlers(backend),
    ...taskHandlers(backend),
    ...undoHandlers(backend),
    ...forkHandlers(backend),
    ...followUpHandlers(backend),
    ...closingHandlers(backend),
    ...followingHandlers(backend),
    ...targetHandlers(backend),
    ...deletionHandlers(backend),
    ...queryHandlers(backend),
    ...diffHandlers(backend),
  }
  const inFlight = new Set<Promise<unknown>>()
  let closed: Promise<void> | undefined

  async function close(agents: 'leave' | 'stop'): Promise<void> {
    closing.abort()
    const driven = await driver.close(agents)
    // Otherwise an open console would take up at once what Ctrl-C has just stopped.
    for (const runId of agents === 'stop' && surface === 'command line' ? driven : []) {
      if (!refusalOf(backend, runId, 'pause')) pauseRun(backend, runId)
    }
    await Promise.allSettled([...inFlight, notifier.close()])
    await engine.close()
    database.close()
    seal(database.name)
  }

  return {
    call(name, input) {
      const answer = handle(handlers, name, input).catch((error: unknown) => {
        throw explainWriteFault(home, error)
      })
      const forget = (): boolean => inFlight.delete(answer)
      inFlight.add(answer)
      answer.then(forget, forget)
      return answer
    },
    subscribe: (listener) => publisher.subscribe(listener),
    async follow(runId, options = {}) {
      followed.add(requireSummary(store, runId).id)
      driver.poke()
      try {
        return await follow(backend, publisher, runId, options)
      } finally {
        followed.delete(runId)
      }
    },
    poke: () => driver.poke(),
    working: () => (closing.signal.aborted ? 0 : driver.jobFolders().length),
    undriven: () =>
      store.index
        .due(now())
        .filter((id) => !engine.holder(id) && goesOn(requireSummary(store, id))),
    close: ({ agents } = { agents: 'leave' }) => (closed ??= close(agents)),
  }
}

async function handle<Name extends AppCall>(
  handlers: Handlers<AppCall>,
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  const parsed = appCalls[name].input.safeParse(input)
  if (!parsed.success) throw new InputError(z.prettifyError(parsed.error))
  // The compiler cannot see that the schema and the handler belong to the same name.
  return (handlers[name] as (input: unknown) => CallOutput<Name>)(parsed.data)
}
