import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Repository } from './repository.ts'

/**
 * Changes when one of these branches may have moved, and starts no git to tell. Git replaces a file
 * of refs and never edits one, so the inode changes also where the clock is coarse.
 */
export function branchStamp({ commonDir }: Repository, branches: readonly string[]): string {
  return ['packed-refs', 'reftable/tables.list', ...branches.map((name) => `refs/heads/${name}`)]
    .map((file) => {
      try {
        const { ino, mtimeMs } = statSync(join(commonDir, file))
        return `${ino} ${mtimeMs}`
      } catch {
        // A ref is in one of these places, and with reftable `refs/heads` is not even a folder.
        return ''
      }
    })
    .join()
}
