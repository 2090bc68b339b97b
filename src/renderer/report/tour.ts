import { create } from 'zustand'
import type { Concern, Spot } from '../../shared/views/report.ts'
import { selectTab, useConsole } from '../state/store.ts'

/** A place in the diff, and why the report sends a reader there. */
export interface Stop {
  spot: Spot
  concern: Concern | null
  text: string
}

export interface Tour {
  stops: Stop[]
  at: number
}

/** The places that the Changes tab was opened to show. It ends when that tab is left. */
export const useTour = create<Tour | null>(() => null)

useConsole.subscribe(({ tab }) => {
  if (tab !== 'changes') endTour()
})

export function showStop(stops: Stop[], at: number): void {
  selectTab('changes')
  useTour.setState({ stops, at }, true)
}

export function endTour(): void {
  useTour.setState(null, true)
}

export const stopsOf = (concerns: Concern[]): Stop[] =>
  concerns.flatMap((concern) =>
    concern.places
      .filter(({ where }) => where !== 'outside')
      .map((spot) => ({ spot, concern, text: concern.text })),
  )
