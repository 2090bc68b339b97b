import { z } from 'zod'
import { code } from './markdown.ts'
import { listInProse } from './wording.ts'

/** A name, the subdomains of one, or an IPv4 address, with or without a port. */
export const HOST = /^(\*\.(?=.+\..))?[a-z\d]([a-z\d._-]*[a-z\d])?(:\d{1,5})?$/i
/** The sandboxes read some characters as a pattern, each in its own way. */
export const WRITABLE = /^(~\/|\/)[^*?[\]\0\n]*$/

/** How a repository widens the sandbox. */
export const wideningSchema = z.object({ write: z.array(z.string()), hosts: z.array(z.string()) })
export type Widening = z.infer<typeof wideningSchema>

/** One thing that the sandbox blocks until it is allowed. */
export const openingSchema = z.object({ kind: z.enum(['write', 'host']), target: z.string() })
export type Opening = z.infer<typeof openingSchema>

/** As it stands among a task's denials, and as `allow` takes it. */
export const openingText = ({ kind, target }: Opening): string => `${kind}:${target}`

/** Null for a command. */
export function parseOpening(text: string): Opening | null {
  const [, kind, target = ''] = /^(write|host):(.*)$/s.exec(text) ?? []
  return kind === 'write' || kind === 'host' ? { kind, target: target.trim() } : null
}

/** In full, since it is what a person agrees to. */
export function describeOpenings(openings: Opening[]): string {
  const each = openings.map(
    ({ kind, target }) => `${kind === 'write' ? 'writing to' : 'the host'} ${code(target)}`,
  )
  return listInProse([...new Set(each)], Infinity)
}

export function widen({ write, hosts }: Widening, openings: Opening[]): Widening {
  const plus = (list: string[], wanted: Opening['kind']): string[] => [
    ...new Set([
      ...list,
      ...openings.flatMap(({ kind, target }) => (kind === wanted ? target : [])),
    ]),
  ]
  return { write: plus(write, 'write'), hosts: plus(hosts, 'host') }
}

export const openingsOf = ({ write, hosts }: Widening): Opening[] => [
  ...write.map((target) => ({ kind: 'write' as const, target })),
  ...hosts.map((target) => ({ kind: 'host' as const, target })),
]
