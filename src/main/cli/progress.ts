import type { PlanView } from '../../shared/views/review.ts'
import { goesOn, type Notice, type RunView } from '../../shared/views/run.ts'
import type { TaskStatus } from '../../shared/views/task.ts'
import { showAnswers, showOffers } from './show/next-steps.ts'
import { describeVersion } from './show/plan.ts'
import { describeFollowing } from './show/pull-request.ts'
import { showFindings, showNotice, taskCells } from './show/run.ts'
import { showStatus } from './show/status.ts'
import { bullets, styled, table, type Line } from './show/text.ts'
import { duration, timestamp } from './show/time.ts'
import type { Terminal } from './terminal.ts'

/** On a terminal, these show only while they last. */
const passing: readonly TaskStatus[] = ['running', 'checking', 'landing']
const atWork: readonly TaskStatus[] = [...passing, 'repairing', 'limited', 'held']

/** Tells what changes in a run: a line for each change, and on a terminal what is at work below. */
export class Progress {
  readonly #terminal: Terminal
  readonly #startedAt = Date.now()
  readonly #ticker: NodeJS.Timeout | undefined
  /** The last thing that was said about each subject. */
  readonly #said = new Map<string, string>()
  #run: RunView | undefined

  constructor(terminal: Terminal) {
    this.#terminal = terminal
    if (terminal.isLive) this.#ticker = setInterval(() => this.#draw(), 1000)
  }

  /** Marks what was so before this command, which is no news. */
  startFrom(run: RunView, plan: PlanView): void {
    for (const { id, label, status } of run.tasks) {
      if (run.settled || !atWork.includes(status)) this.#isNews(`task ${id}`, label)
    }
    if (!goesOn(run)) {
      this.#isNews('run', run.headline)
      for (const notice of run.notices) this.#isNewNotice(notice)
    }
    for (const { text } of run.preflight) this.#isNews(`finding ${text}`)
    for (const { number } of plan.versions) this.#isNews(`version ${number}`)
  }

  showRun(run: RunView): void {
    this.#run = run
    const { isLive } = this.#terminal
    // The baseline adds what the sandbox confines, or why the run does without it.
    const found = run.preflight.filter(({ text }) => this.#isNews(`finding ${text}`))
    if (found.length > 0) this.#terminal.note(showFindings(found))
    const idWidth = Math.max(0, ...run.tasks.map(({ id }) => id.length))
    for (const { id, status, label, title } of run.tasks) {
      const quiet = status === 'queued' || (isLive && passing.includes(status))
      if (this.#isNews(`task ${id}`, label) && !quiet) {
        this.#say([id.padEnd(idWidth + 2), showStatus(status, label.padEnd(13)), `  ${title}`])
      }
    }
    if (!isLive && this.#isNews('run', run.headline)) this.#say([run.headline])
    const delivering = run.delivery?.state === 'working' ? run.delivery.message : ''
    if (this.#isNews('delivery', delivering) && delivering !== '') this.#say([delivering])
    const { pullRequest } = run
    const hindrance = (pullRequest?.following && pullRequest.note) ?? ''
    if (this.#isNews('hindrance', hindrance) && pullRequest && hindrance !== '')
      this.#say([describeFollowing(pullRequest)])
    const reporting = run.report?.state === 'working' ? run.report.id : ''
    if (this.#isNews('report', reporting) && reporting !== '')
      this.#say(['Writing the closing report'])
    // Those of a run that has stopped are in the report that follows.
    for (const notice of goesOn(run) ? run.notices : []) {
      if (!this.#isNewNotice(notice)) continue
      const asking = run.tasks.find(({ id, hold }) => id === notice.taskId && hold?.request?.until)
      const answers = asking
        ? [...bullets(asking.hold?.items ?? []), ...showAnswers(run.id, asking)]
        : []
      const offer = notice.id === 'workers' ? showOffers(run.id, notice) : []
      this.#terminal.note([...showNotice(notice), ...answers, ...offer])
    }
    this.#draw()
  }

  showVersions({ versions }: PlanView): void {
    for (const version of versions) {
      if (this.#isNews(`version ${version.number}`)) this.#say([describeVersion(version)])
    }
    this.#draw()
  }

  end(): void {
    clearInterval(this.#ticker)
    this.#run = undefined
    this.#terminal.live([])
  }

  #isNews(subject: string, state = ''): boolean {
    const isNews = this.#said.get(subject) !== state
    this.#said.set(subject, state)
    return isNews
  }

  #isNewNotice({ id, title, until }: Notice): boolean {
    return this.#isNews(`notice ${id}`, `${title} ${until}`)
  }

  #say(line: Line): void {
    this.#terminal.note([[styled('dim', `${timestamp(Date.now()).slice(-8)}  `), ...[line].flat()]])
  }

  #draw(): void {
    const run = this.#run
    if (run === undefined) return
    const now = Date.now()
    const rows = run.tasks
      .filter(({ status }) => atWork.includes(status))
      .map((task) => [
        styled('dim', duration(now - (task.spans[0]?.start ?? now)).padStart(6)),
        ...taskCells(task),
      ])
    this.#terminal.live([
      '',
      [
        showStatus(run.status, run.headline),
        styled('dim', ` · ${duration(now - this.#startedAt)}`),
      ],
      ...table(rows, '  '),
    ])
  }
}
