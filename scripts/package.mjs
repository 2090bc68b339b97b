import { electronDistribution, ensureElectron } from '../bin/runtime/electron.mjs'
import { run } from '../bin/runtime/run.mjs'
import { exitWith } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { binOf, node, root } from './lib/project.mjs'

// Packs the Electron that the tests ran on, which also spares a second download.
await exitWith(async () => {
  await ensureBuilt()
  const { folder, version } = electronDistribution(await ensureElectron())
  const electron = [`--config.electronDist=${folder}`, `--config.electronVersion=${version}`]
  return run(node([binOf('electron-builder'), ...electron, ...process.argv.slice(2)]), {
    cwd: root,
  })
})
