import { randomUUID } from 'node:crypto'
import type { Journal } from './journal.ts'
import type { LeaseHolder, ProcessIdentity } from './store.ts'

/** Who this process is, and how to tell whether another still lives. */
export interface Processes {
  self(): ProcessIdentity
  isAlive(identity: ProcessIdentity): boolean
}

export type Acquisition = { acquired: true } | { acquired: false; holder: LeaseHolder }

/** A lease is kept for as long as anything in this engine has a claim on it. */
export class Leases {
  readonly #engine = randomUUID()
  readonly #claims = new Map<string, Set<object>>()
  readonly #journal: Journal
  readonly #processes: Processes

  constructor(journal: Journal, processes: Processes) {
    this.#journal = journal
    this.#processes = processes
  }

  isMine(root: string): boolean {
    return this.#journal.store.lease(root)?.engine === this.#engine
  }

  liveHolder(root: string): LeaseHolder | undefined {
    const holder = this.#journal.store.lease(root)
    return holder && this.#processes.isAlive(holder) ? holder : undefined
  }

  acquire(root: string, claim: object): Acquisition {
    if (!this.isMine(root)) {
      const { pid, start } = this.#processes.self()
      const holder = this.#journal.write(() => {
        const holder = this.liveHolder(root)
        if (!holder) this.#journal.store.putLease(root, { pid, start, engine: this.#engine })
        return holder
      })
      if (holder) return { acquired: false, holder }
    }
    this.#claims.set(root, (this.#claims.get(root) ?? new Set()).add(claim))
    return { acquired: true }
  }

  release(root: string, claim: object): void {
    const claims = this.#claims.get(root)
    claims?.delete(claim)
    if (claims?.size) return
    this.#claims.delete(root)
    if (!this.isMine(root)) return
    this.#journal.write(() => {
      if (this.isMine(root)) this.#journal.store.deleteLease(root)
    })
  }

  releaseAll(): void {
    const roots = [...this.#claims.keys()]
    this.#claims.clear()
    for (const root of roots) this.release(root, this)
  }
}
