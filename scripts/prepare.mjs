import { basename } from 'node:path'
import { exitWith, SetupError } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { root } from './lib/project.mjs'

// npm runs this before it packs the project, and in a temporary clone when it installs from git.
await exitWith(async () => {
  // npm hands --global down to its own install in that clone, and the two then write to one folder.
  if (basename(root).startsWith('git-clone') && process.env.npm_config_global === 'true') {
    throw new SetupError(
      'npm cannot install Downbeat globally straight from git. Run `npm pack GIT_URL`, and install the tarball that it names.',
    )
  }
  await ensureBuilt()
})
