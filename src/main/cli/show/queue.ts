import { queuesOf, startInWords } from '../../../shared/views/queue.ts'
import type { RunSummary } from '../../../shared/views/run.ts'
import { type Line, styled, table } from './text.ts'

export const inQueueOrder = (runs: readonly RunSummary[]): RunSummary[] =>
  [...queuesOf(runs).values()].flat()

export const showQueue = (queued: readonly RunSummary[], now: number): Line[] =>
  table([
    ['RUN', 'REPOSITORY', 'TITLE', 'START'].map((heading) => styled('dim', heading)),
    ...queued.map((run) => {
      const start = startInWords(run, now)
      const isSure = run.queued?.outlook === 'starts'
      return [run.id, run.repoName, run.title, isSure ? start : styled('yellow', start)]
    }),
  ])
