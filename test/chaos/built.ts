import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** A module of the built app, which starts several times faster than its sources. */
export const importBuilt = <Module>(path: string): Promise<Module> =>
  import(pathToFileURL(join(import.meta.dirname, '../../dist/main', path)).href)
