import type { RunStatus } from '../../../shared/views/run.ts'
import type { TaskStatus } from '../../../shared/views/task.ts'
import { styled, type Span, type Style } from './text.ts'

/** As in the console, amber is waiting and red is broken. */
const styles: Record<RunStatus | TaskStatus, Style> = {
  planning: 'cyan',
  running: 'cyan',
  checking: 'cyan',
  repairing: 'cyan',
  landing: 'cyan',
  review: 'yellow',
  limited: 'yellow',
  paused: 'yellow',
  'needs-human': 'yellow',
  held: 'yellow',
  done: 'green',
  landed: 'green',
  partial: 'red',
  failed: 'red',
  queued: 'dim',
  skipped: 'dim',
  cancelled: 'dim',
}

export function showStatus(status: RunStatus | TaskStatus, label: string = status): Span {
  return styled(styles[status], label)
}
