import { useEffect, useState, type ComponentType, type ReactNode } from 'react'
import { messageOf } from '../../shared/message-of.ts'
import { ErrorState } from './states.tsx'

type Deferred<Props> = ComponentType<Props> & { preload: () => Promise<unknown> }

/**
 * A component whose code is fetched when it is first shown. Unlike `lazy`, it appears as soon as
 * the code has: React holds back what was suspended for 300 ms, far longer than a local file takes.
 */
export function deferred<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): Deferred<Props> {
  const loaded: { View?: ComponentType<Props> } = {}
  const preload = async (): Promise<typeof loaded> => Object.assign(loaded, { View: await load() })

  function Placeholder(props: Props): ReactNode {
    const [{ View, error }, setState] = useState<typeof loaded & { error?: string }>({ ...loaded })
    useEffect(() => {
      if (!View) preload().then(setState, (cause: unknown) => setState({ error: messageOf(cause) }))
    }, [View])
    if (error) return <ErrorState message={error} onRetry={() => location.reload()} />
    return View ? <View {...props} /> : null
  }
  return Object.assign(Placeholder, { preload })
}
