import { sep } from 'node:path'
import { InputError } from '../../shared/input-error.ts'

/** PATH:LINE, with the path as git names it. A shell on Windows completes one to `.\src\cart.ts`. */
export function readPlace(place: string, separator: string = sep): { path: string; line: number } {
  const [, path, line] =
    /^(?:\.\/)?(.+):([1-9]\d{0,8})$/.exec(place.replaceAll(separator, '/')) ?? []
  if (!path)
    throw new InputError(`"${place}" is not a line. Write PATH:LINE, as in src/cart.ts:12.`)
  return { path, line: Number(line) }
}
