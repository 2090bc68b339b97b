import { randomUUID } from 'node:crypto'
import { addAbortListener } from 'node:events'
import { runIsHalted } from '../../capacity/halts.ts'
import { checkBaseline } from '../../checks/baseline.ts'
import { isReporting, reporterOf, wantsReport, writeReport } from '../../delivery/closing-report.ts'
import { deliver } from '../../delivery/deliver.ts'
import { lookAtPullRequest } from '../../delivery/pull-request/follow.ts'
import { hasEnded, isDue, type Run } from '../../engine/run.ts'
import { landingQueue } from '../../landing/queue.ts'
import { runTrain } from '../../landing/train.ts'
import type { TaskRow } from '../../store/rows/task.ts'
import type { Tools } from '../../store/tools.ts'
import type { TaskMachine } from '../../tasks/pipeline.ts'
import { reviewerOf, taskOfOwner } from '../../tasks/review/owner.ts'
import { reviewTask, wantsReview } from '../../tasks/review/review-task.ts'
import { attemptId, hasLanded, isActive, isTakenOver } from '../../tasks/state.ts'
import { deleteSpareWorktrees, retireTask, spareWorktrees } from '../clean-up.ts'
import { guardDiskSpace } from '../disk-space.ts'
import { isAtRest, nextLookAt } from '../following.ts'
import { isDueForLook, lookAtTip } from '../look-at-tip.ts'
import { goesOnByItself } from '../obstacles.ts'
import { leaveQueue } from '../queue/leave-queue.ts'
import { startsAt } from '../queue/waiting.ts'
import { recoverRun } from '../recovery.ts'
import { chooseReviewer, reviewIsDue } from '../reviewer.ts'
import { canGoOn, readRunRows, type RunRows } from '../run-rows.ts'
import { startTasks } from '../scheduler.ts'
import { switchOnLimit } from '../switch-provider.ts'
import { Jobs } from './jobs.ts'
import { plannerOwner } from './planner.ts'
import { steerConductor } from './steer-conductor.ts'
import { steerTask } from './steer-task.ts'

/**
 * Drives one run for the holder of its lease. Each tick compares the rows with what is in flight and
 * starts what is missing, so a tick after a crash, a command or another process's write is like any other.
 */
export class RunDriver {
  readonly #tools: Tools
  readonly #runId: string
  readonly #taskMachine: TaskMachine
  readonly #onJobEnd: (error?: unknown) => void
  #jobs: Jobs
  #draining: Promise<unknown> = Promise.resolve()
  #recovered = false
  #seen: { version: string; rows: RunRows } | undefined

  constructor(
    tools: Tools,
    runId: string,
    taskMachine: TaskMachine,
    onJobEnd: (error?: unknown) => void,
  ) {
    this.#tools = tools
    this.#runId = runId
    this.#taskMachine = taskMachine
    this.#onJobEnd = onJobEnd
    this.#jobs = new Jobs(onJobEnd)
  }

  /** Call it inside a transaction. True when nothing more will happen until a person acts. */
  tick(): boolean {
    const tools = this.#tools
    if (!this.#recovered) return this.#recover()

    if (!this.#look().run.trouble) this.#jobs.forgive()
    this.#expectLookAtTip(this.#look())
    this.#steer(this.#look())
    if (!this.#look().run.cancelled) {
      guardDiskSpace(tools, this.#look())
      switchOnLimit(tools.store, this.#look())

      startTasks(tools, this.#look(), this.#taskMachine, ({ id }) => this.#jobs.has(id))
      this.#advanceMachines()
    }
    this.#startJobs(this.#look())
    this.#releaseSlots(this.#look())
    if (this.#jobs.size > 0) return false
    const rows = this.#look()
    return rows.run.trouble !== null || !goesOnByItself(rows)
  }

  /** Drops what is in flight, and leaves agents at work. A later tick goes on as after a crash. */
  async letGo(): Promise<void> {
    this.#draining = Promise.all([this.#draining, this.#jobs.close()])
    this.#jobs = new Jobs(this.#onJobEnd)
    this.#recovered = false
    await this.#draining
  }

  #look(): RunRows {
    const { store } = this.#tools
    const version = store.version()
    if (this.#seen?.version !== version)
      this.#seen = { version, rows: readRunRows(store, this.#runId) }
    return { ...this.#seen.rows, now: store.now() }
  }

  #conductor(): Run {
    const conductor = this.#tools.engine.run(this.#runId)
    if (!conductor) throw new Error(`Run ${this.#runId} has no conductor graph.`)
    return conductor
  }

  #recover(): boolean {
    const earlier = this.#draining
    this.#jobs.start('recover', async (signal) => {
      try {
        await earlier
        await recoverRun(this.#tools, this.#runId)
        if (!signal.aborted) this.#resumeChecks()
      } finally {
        // Also if it threw: a run whose repository is gone can still be cancelled.
        this.#recovered = !signal.aborted
      }
    })
    return false
  }

  #resumeChecks(): void {
    const { store, checks } = this.#tools
    const halted = (): boolean => runIsHalted(store.runs.require(this.#runId))
    this.#jobs.start('checks', (signal) =>
      checks.resume(store.runs.require(this.#runId), { signal, halted }),
    )
  }

  #expectLookAtTip(rows: RunRows): void {
    if (rows.run.tipSeen && canGoOn(rows))
      this.#tools.store.runs.patch(this.#runId, { tipSeen: false })
  }

  /** A machine that is executing notices the rows by itself, so only those at rest are steered. */
  #steer(rows: RunRows): void {
    const tools = this.#tools
    const { engine, store } = tools
    const { run, tasks } = rows
    const atRest = ({ id }: { id: string }): boolean => !this.#jobs.has(id)
    const quiet =
      tasks.every((task) => atRest(task) && !this.#jobs.has(reviewerOf(task.id))) &&
      !this.#jobs.has('head')
    if (run.cancelled) {
      if (quiet && atRest(run)) engine.cancel(run.id, 'Downbeat')
      return
    }
    for (const task of tasks.filter((task) => isActive(task) && atRest(task))) {
      const attempt = engine.run(attemptId(task))
      if (attempt) steerTask(tools, rows, task, attempt)
    }
    for (const attempt of engine.runs({ parent: run.id, active: true })) {
      const task = store.tasks.require(rowOf(attempt))
      const isCurrent = attempt.id === attemptId(task)
      if (!atRest(task) || (isCurrent && isActive(task))) continue
      if (isCurrent && hasLanded(task)) engine.wake(attempt.id)
      else engine.cancel(attempt.id, 'Downbeat')
    }

    if (atRest(run)) steerConductor(tools, this.#look(), this.#conductor(), quiet)
  }

  #advanceMachines(): void {
    const { engine } = this.#tools
    for (const machine of engine.due({ root: this.#runId })) {
      this.#jobs.start(machine.parent ? rowOf(machine) : machine.id, (signal) => {
        const abandon = addAbortListener(signal, () => void engine.abandon(machine.id))
        return engine.advance(machine.id).finally(() => abandon[Symbol.dispose]())
      })
    }
  }

  #startJobs(rows: RunRows): void {
    const tools = this.#tools
    const jobs = this.#jobs
    const { run, tasks, slots } = rows
    if (run.trouble) return

    const holders = new Set(tools.store.worktrees.of(run.id).map(({ user }) => user))
    const willNotGoOn = (task: TaskRow): boolean =>
      !isTakenOver(task) &&
      (run.cancelled || ['landed', 'undone', 'skipped', 'dropped'].includes(task.state.is))
    for (const task of tools.store.tasks.of(run.id)) {
      if (holders.has(task.id) && willNotGoOn(task))
        jobs.start(task.id, () => retireTask(tools, task))
      if (reviewIsDue(tools.store, rows, task, holders.has(reviewerOf(task.id)))) {
        const choose = (): string =>
          chooseReviewer(this.#look(), tools.store.tasks.require(task.id))
        jobs.start(reviewerOf(task.id), (signal) => reviewTask(tools, task.id, choose, signal))
      }
    }
    // Under the baseline's name, so that the base does not move while it is being proved.
    if (rows.now >= (startsAt(rows) ?? Infinity))
      jobs.start('baseline', () => leaveQueue(tools, run.id))
    if (!runIsHalted(run) && run.baseline === 'running')
      jobs.start('baseline', (signal) => checkBaseline(tools, run.id, signal))
    // Whatever may move the head goes by this one name, so that no two do at once.
    if (!runIsHalted(run) && run.approved !== null && landingQueue(tasks).length > 0)
      jobs.start('head', (signal) => runTrain(tools, run.id, signal))
    if (isDueForLook(rows)) jobs.start('head', (signal) => lookAtTip(tools, run.id, signal))
    if (jobs.has('tidy')) return

    const conductor = this.#conductor()
    const isOver = hasEnded(conductor) && (run.cancelled || (run.tipSeen && !tasks.some(isActive)))
    const present =
      isOver && conductor.status === 'done' && wantsReport(run)
        ? tools.store.runs.patch(run.id, {
            report: { state: 'working', id: randomUUID() },
            reportedHead: run.head,
          })
        : run
    const { delivery, report } = present
    const reporter = reporterOf(run.id)
    // In a pause there is only a call that outlived its driver to stop.
    const reportIsDue =
      report?.state === 'working' &&
      (isReporting(present)
        ? !slots.some(({ id, granted }) => id === reporter && !granted)
        : tools.store.calls.of(run.id).some((call) => call.owner === reporter && !call.endedAt))
    // A pull request quotes the report, so it waits for one, though not through a usage limit.
    const waitsForReport = delivery?.method === 'pull-request' && reportIsDue
    if (delivery?.state === 'working' && !waitsForReport && isAtRest(rows))
      jobs.start('head', (signal) => deliver(tools, run.id, delivery.method, signal))
    this.#followPullRequest(rows)
    if (report?.state === 'working') {
      if (reportIsDue)
        jobs.start('report', (signal) => writeReport(tools, run.id, report.id, signal))
    } else if (isOver && jobs.size === 0 && spareWorktrees(tools, run.id).length > 0) {
      jobs.start('tidy', (signal) => deleteSpareWorktrees(tools, run.id, signal))
    }
  }

  #followPullRequest(rows: RunRows): void {
    if (rows.now < (nextLookAt(rows) ?? Infinity) || this.#jobs.has('pull request')) return
    // While tasks work it only reads, and keeps none from landing.
    const atRest = isAtRest(rows)
    this.#jobs.start(atRest ? 'head' : 'pull request', (signal) =>
      lookAtPullRequest(this.#tools, this.#runId, { atRest, signal }),
    )
  }

  /** A slot is kept only by whoever is about to start an agent, or has one at work. */
  #releaseSlots({ run, slots }: RunRows): void {
    const { store, engine } = this.#tools
    const wantsAgent = (machine: Run): boolean =>
      machine.wait?.name === 'agent' || isDue(machine, store.now())
    const holdsSlot = (attempt: Run | undefined): boolean =>
      attempt !== undefined &&
      wantsAgent(attempt) &&
      this.#taskMachine.traits[attempt.state]?.holdsSlot === true
    const isWanted = (owner: string): boolean => {
      const task = store.tasks.get(taskOfOwner(owner))
      if (task?.id === owner) return holdsSlot(engine.run(attemptId(task)))
      if (owner === plannerOwner(run.id)) return wantsAgent(this.#conductor())
      // In trouble no review or report begins.
      const mayBegin = !run.trouble && (task ? wantsReview(run, task) : isReporting(run))
      return mayBegin || this.#jobs.has(task ? owner : 'report')
    }
    for (const { id, agent } of slots) {
      if (agent === null) continue
      if (!isWanted(id)) store.slots.remove(id)
    }
  }
}

const rowOf = ({ id }: Run): string => id.slice(0, id.lastIndexOf('/'))
