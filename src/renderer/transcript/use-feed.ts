import { useEffect, useState } from 'react'
import { call } from '../state/client.ts'
import { createFeed, type Feed } from './feed.ts'

const BUSY_MS = 25
const QUIET_MS = 60
/** Lines come in bursts, so one read that finds nothing does not mean that the call is quiet. */
const QUIET_AFTER_MS = 1000

/** The feed of one call. It is polled only while the call is live and the window can be seen. */
export function useFeed(callId: string, live: boolean): Feed {
  const [feed] = useState(() => createFeed((query) => call('call.transcript', { callId, query })))

  // Runs again when the call ends, which reads its last lines.
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let mounted = true
    let newsAt = -Infinity
    const poll = (): void => {
      const before = feed.store.getState().pages
      void feed.poll().then(() => {
        clearTimeout(timer)
        if (!mounted || !live || document.hidden) return
        if (feed.store.getState().pages !== before) newsAt = performance.now()
        timer = setTimeout(poll, performance.now() - newsAt < QUIET_AFTER_MS ? BUSY_MS : QUIET_MS)
      })
    }
    poll()
    document.addEventListener('visibilitychange', poll)
    return () => {
      mounted = false
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', poll)
    }
  }, [feed, live])

  return feed
}
