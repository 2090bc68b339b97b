import type { TaskStatus, TaskView } from '../../shared/views/task.ts'

export type Row =
  { type: 'wave'; key: string; heading: string } | { type: 'task'; key: string; task: TaskView }

/** In the order in which a wave's heading lists them. */
const WORDS: Record<TaskStatus, string> = {
  running: 'running',
  checking: 'running',
  repairing: 'running',
  landing: 'running',
  limited: 'waiting',
  held: 'held for you',
  failed: 'failed',
  queued: 'queued',
  landed: 'landed',
  skipped: 'skipped',
  cancelled: 'cancelled',
}

/** Each wave's heading and then its tasks, in plan order. */
export function toRows(tasks: readonly TaskView[]): Row[] {
  return [...Map.groupBy(tasks, (task) => task.wave)]
    .sort(([a], [b]) => a - b)
    .flatMap(([wave, members]): Row[] => [
      { type: 'wave', key: `wave:${wave}`, heading: waveHeading(wave, members) },
      ...members.map((task): Row => ({ type: 'task', key: `task:${task.id}`, task })),
    ])
}

/** "Wave 2 · 1 running, 2 waiting". */
function waveHeading(wave: number, tasks: readonly TaskView[]): string {
  const name = `Wave ${wave + 1}`
  if (tasks.every((task) => task.status === 'queued')) return name
  if (tasks.every((task) => task.status === 'landed')) return `${name} · landed`
  const groups = Map.groupBy(tasks, (task) => (task.undone ? 'undone' : WORDS[task.status]))
  const counts = [...new Set(Object.values(WORDS)), 'undone'].flatMap((word) => {
    const group = groups.get(word)
    return group ? [`${group.length} ${word}`] : []
  })
  return `${name} · ${counts.join(', ')}`
}

/** The task to show before the person has chosen one: whichever most deserves a look. */
export function mostPressing(tasks: readonly TaskView[]): TaskView | undefined {
  const order: TaskStatus[] = ['held', 'failed', 'repairing', 'running', 'checking', 'limited']
  return (
    order.map((status) => tasks.find((task) => task.status === status)).find(Boolean) ?? tasks[0]
  )
}
