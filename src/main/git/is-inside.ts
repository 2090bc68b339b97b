import { existsSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'

/** The path with the links in its folders resolved. Its last part need not exist, and is kept. */
export function canonical(path: string): string {
  const absolute = resolve(path)
  const parent = dirname(absolute)
  return parent === absolute ? absolute : join(real(parent), basename(absolute))
}

/** Whether `path` is really below `root`, wherever the links on the way lead. */
export function isInside(root: string, path: string): boolean {
  const way = relative(real(root), canonical(path))
  return way !== '' && way.split(sep)[0] !== '..' && !isAbsolute(way)
}

function real(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : canonical(path)
}
