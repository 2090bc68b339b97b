import { mkdirSync, writeFileSync } from 'node:fs'
import { jobFile } from '../process/job-files.ts'
import { recordEvent } from '../store/history.ts'
import { jobFolder } from '../store/places.ts'
import type { Tools } from '../store/tools.ts'
import type { Progress } from './job.ts'

/** Gives a worker's commands rows and folders here, so that every view reads them like any other. */
export function mirror(tools: Tools<'store' | 'home'>, id: string, progress: Progress): void {
  const { store } = tools
  const { runId, tasks, attempt } = store.dispatches.require(id)
  if (attempt !== null && attempt !== progress.attempt) loseWorker(tools, id)
  for (const check of progress.checks) {
    const dir = jobFolder(tools, { id: check.id, runId })
    mkdirSync(dir, { recursive: true })
    writeFileSync(jobFile(dir, 'output'), check.output)
  }
  store.atomically(() => {
    for (const { output: _, ...check } of progress.checks) {
      const judged = check.stage === 'teardown' ? [] : tasks
      store.checks.put({ ...check, runId, tasks: judged, worker: progress.worker })
    }
    store.dispatches.patch(id, {
      attempt: progress.attempt,
      checks: progress.checks.map((check) => check.id),
    })
  })
}

/** Whatever a lost worker had found counts for nothing. */
export function loseWorker(tools: Tools<'store'>, id: string): void {
  const { store } = tools
  store.atomically(() => {
    const { runId, attempt, checks } = store.dispatches.require(id)
    if (attempt === null) return
    const worker = store.checks.get(checks[0] ?? '')?.worker
    if (worker) recordEvent(store, { runId }, `Lost the worker ${worker}. Its check starts again.`)
    endMirror(tools, id)
  })
}

export function endMirror({ store }: Tools<'store'>, id: string): void {
  store.atomically(() => {
    for (const check of store.dispatches.require(id).checks) {
      if (store.checks.require(check).result === 'running')
        store.checks.patch(check, { result: 'stopped', endedAt: store.now() })
    }
    store.dispatches.patch(id, { attempt: null, checks: [] })
  })
}
