import { powerMonitor, powerSaveBlocker } from 'electron'
import type { App } from '../app/app.ts'
import type { RunWatch } from './run-watch.ts'

/** Keeps the machine awake while agents work, and catches up when it slept all the same. */
export function managePower(app: App, watch: RunWatch): void {
  let blocker: number | null = null
  watch.onChange(() => {
    // By status rather than by live process, so that the gap between two agents is covered too.
    const working =
      watch.runs().some(({ settled, status }) => !settled && status !== 'limited') ||
      app.working() > 0
    if (working && watch.settings.keepAwake) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    } else if (blocker !== null) {
      powerSaveBlocker.stop(blocker)
      blocker = null
    }
  })
  powerMonitor.on('resume', () => app.poke())
}
