import { useEffect, useEffectEvent } from 'react'
import { create } from 'zustand'
import type { ActionId } from '../../shared/actions.ts'

interface Offer {
  id: ActionId
  run: () => void
}

export const useOffers = create<{ offers: Offer[] }>(() => ({ offers: [] }))

/**
 * Offers an action to the menus, the palette and its shortcut while the component is mounted.
 * Pass false while it does not apply. Of two offers, the later one is taken.
 */
export function useAction(id: ActionId, handler: (() => unknown) | false): void {
  const offered = handler !== false
  const onRun = useEffectEvent(() => handler && handler())
  useEffect(() => {
    if (!offered) return
    const offer = { id, run: () => void onRun() }
    useOffers.setState(({ offers }) => ({ offers: [...offers, offer] }))
    return () => useOffers.setState(({ offers }) => ({ offers: offers.filter((o) => o !== offer) }))
  }, [id, offered])
}

/** False if nothing on screen offers the action. */
export function runAction(id: ActionId): boolean {
  const offer = useOffers.getState().offers.findLast((o) => o.id === id)
  offer?.run()
  return offer !== undefined
}
