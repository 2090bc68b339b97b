import { literalSegments } from './paths.ts'

/**
 * An entry of `writes` or `reads`, reduced to the literal path that it starts with. Two entries
 * overlap when one's path contains the other's, by whole segments.
 */
export interface Claim {
  entry: string
  path: string
  /** Every folder above `path`, from the root (the empty string) down. */
  folders: string[]
}

export function toClaim(entry: string): Claim {
  const path = literalSegments(entry).join('/')
  const folders = path === '' ? [] : ['']
  for (let end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1))
    folders.push(path.slice(0, end))
  return { entry, path, folders }
}

export const overlap = (a: Claim, b: Claim): boolean =>
  a.path === b.path || a.folders.includes(b.path) || b.folders.includes(a.path)

/** Finds overlaps by path, since comparing every pair of tasks is too slow for a large plan. */
export class ClaimIndex<Owner> {
  readonly #at = new Map<string, Owner[]>()
  readonly #beneath = new Map<string, Owner[]>()

  add(claims: readonly Claim[], owner: Owner): void {
    for (const { path, folders } of claims) {
      append(this.#at, path, owner)
      for (const folder of folders) append(this.#beneath, folder, owner)
    }
  }

  overlaps(claims: readonly Claim[]): boolean {
    return claims.some(
      ({ path, folders }) =>
        this.#at.has(path) ||
        this.#beneath.has(path) ||
        folders.some((folder) => this.#at.has(folder)),
    )
  }

  owners(claims: readonly Claim[]): Set<Owner> {
    const owners = new Set<Owner>()
    for (const list of this.#lists(claims)) for (const owner of list) owners.add(owner)
    return owners
  }

  /** Some of the owners, always including the one that was added last. */
  latestOwners(claims: readonly Claim[]): Owner[] {
    return this.#lists(claims).flatMap((list) => list.slice(-1))
  }

  #lists(claims: readonly Claim[]): Owner[][] {
    return claims
      .flatMap(({ path, folders }) => [
        this.#at.get(path),
        this.#beneath.get(path),
        ...folders.map((folder) => this.#at.get(folder)),
      ])
      .filter((list) => list !== undefined)
  }
}

function append<Owner>(lists: Map<string, Owner[]>, key: string, owner: Owner): void {
  const list = lists.get(key)
  if (!list) lists.set(key, [owner])
  else if (list.at(-1) !== owner) list.push(owner)
}
