import { basename } from 'node:path'
import { exitWith, SetupError } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { root } from './lib/project.mjs'

// npm runs this before it packs the project, and in a temporary clone when it installs from git.
await exitWith(async () => {
  const { npm_config_global: global, npm_config_install_links: copies } = process.env
  // npm would link that clone into place and then delete it, which ends in pages of ENOENT.
  if (basename(root).startsWith('git-clone') && global === 'true' && copies !== 'true') {
    throw new SetupError('To install Downbeat globally from git, add --install-links.')
  }
  await ensureBuilt()
})
