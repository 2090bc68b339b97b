import { visible } from '../../shared/visible.ts'

/** A file's name may hold even a tab or a line break. */
export function visiblePath(path: string): string {
  return visible(path).replaceAll('\t', '␉').replaceAll('\n', '␊').replaceAll('\r', '␍')
}
