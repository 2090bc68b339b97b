import { app, nativeImage, Notification } from 'electron'
import { hasEnded, needsYou, type RunSummary } from '../../shared/views/run.ts'
import type { ConsoleWindow } from './console-window.ts'
import { paths } from './paths.ts'
import { runNews } from './run-news.ts'
import type { RunWatch } from './run-watch.ts'

/** Notifications, and a badge that counts the runs that need you or that ended while you were away. */
export function callForAttention(watch: RunWatch, window: ConsoleWindow): void {
  const endedUnseen = new Set<string>()
  // Also keeps each notification alive: one that has been collected no longer hears its click.
  const shown = new Map<string, Notification>()
  let badge = 0

  function notify(run: RunSummary, news: string): void {
    const notification = new Notification({ title: `${news}: ${run.title}`, body: run.headline })
    notification.on('click', () => {
      window.show()
      window.send({ type: 'open', runId: run.id, taskId: run.attention })
    })
    shown.get(run.id)?.close()
    shown.set(run.id, notification)
    notification.show()
  }

  function updateBadge(): void {
    const count = watch.runs().filter((run) => needsYou(run) || endedUnseen.has(run.id)).length
    if (count !== badge) app.setBadgeCount((badge = count))
    if (process.platform === 'win32') {
      const overlay = count > 0 ? nativeImage.createFromPath(paths.badge) : null
      window.native?.setOverlayIcon(overlay, `${count} for you to look at`)
    }
  }

  watch.onRun((before, run) => {
    const news = runNews(before, run)
    if (!news || window.native?.isFocused()) return
    if (hasEnded(run.status)) endedUnseen.add(run.id)
    if (watch.settings.notifications) notify(run, news)
  })
  watch.onChange(updateBadge)
  app.on('browser-window-focus', (_, focused) => {
    if (focused !== window.native) return
    endedUnseen.clear()
    updateBadge()
  })
}
