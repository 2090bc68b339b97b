import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { temporaryFolder } from '../support/repository.ts'
import { unpack } from './archive.ts'

const FOLDER = join(import.meta.dirname, 'fixtures')

export const FIXTURES = readdirSync(FOLDER)

/** The folder that holds the release's `home`, its agents' `script` and its repositories. */
export function unpackFixture(name: string): string {
  const root = temporaryFolder()
  unpack(join(FOLDER, name), root)
  return root
}
