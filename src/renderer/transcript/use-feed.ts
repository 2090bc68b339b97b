import { useEffect, useState } from 'react'
import { call } from '../state/client.ts'
import { createFeed, type Feed } from './feed.ts'

const BUSY_MS = 40
const QUIET_MS = 120

/** The feed of one call. It is polled only while the call is live and the window can be seen. */
export function useFeed(callId: string, live: boolean): Feed {
  const [feed] = useState(() => createFeed((query) => call('call.transcript', { callId, query })))

  // Runs again when the call ends, which reads its last lines.
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let mounted = true
    const poll = (): void => {
      const before = feed.store.getState().pages
      void feed.poll().then(() => {
        clearTimeout(timer)
        if (!mounted || !live || document.hidden) return
        timer = setTimeout(poll, feed.store.getState().pages === before ? QUIET_MS : BUSY_MS)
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
