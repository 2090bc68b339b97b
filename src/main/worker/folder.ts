import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isAlive, ownIdentity, type ProcessIdentity } from '../process/identity.ts'
import { createOnce, readRecord } from '../process/job-files.ts'
import { stop } from '../process/supervisor.ts'

const OWNER = 'owner.json'

const foldersIn = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? join(folder, entry.name) : [],
      )
    : []

/** Makes this worker's own folder in the data folder, and clears those of workers that were killed. */
export async function claimFolder(dataFolder: string): Promise<string> {
  const parent = join(dataFolder, 'workers')
  mkdirSync(parent, { recursive: true, mode: 0o700 })
  for (const folder of foldersIn(parent)) {
    const owner = readRecord<ProcessIdentity>(join(folder, OWNER))
    // Another worker that starts now may be clearing it too.
    if (owner && !isAlive(owner)) await clearFolder(folder).catch(() => {})
  }
  const folder = realpathSync(mkdtempSync(join(parent, 'w')))
  createOnce(join(folder, OWNER), JSON.stringify(ownIdentity()))
  return folder
}

/** Keepers outlive their worker, so their commands are ended first. */
export async function clearFolder(folder: string): Promise<void> {
  await Promise.all(foldersIn(join(folder, 'runs')).flatMap(foldersIn).map(stop))
  await rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
