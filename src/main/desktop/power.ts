import { powerMonitor, powerSaveBlocker } from 'electron'
import { goesOn } from '../../shared/views/run.ts'
import type { App } from '../app/app.ts'
import type { RunWatch } from './run-watch.ts'

/** Keeps the machine awake while agents work, and catches up when it slept all the same. */
export function managePower(app: App, watch: RunWatch): void {
  let blocker: number | null = null
  watch.onChange(() => {
    // By status rather than by live process, so that the gap between two agents is covered too.
    // A queued run counts, as it could not start on a machine that had gone to sleep.
    const working =
      watch.runs().some((run) => goesOn(run) && run.status !== 'limited') || app.working() > 0
    if (working && watch.settings.keepAwake) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    } else if (blocker !== null) {
      powerSaveBlocker.stop(blocker)
      blocker = null
    }
  })
  powerMonitor.on('resume', () => app.poke())
}
