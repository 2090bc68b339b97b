import { hasDisplay } from '../bin/runtime/console.mjs'
import { electronSwitches, ensureElectron } from '../bin/runtime/electron.mjs'
import { run } from '../bin/runtime/run.mjs'
import { exitWith, SetupError } from '../bin/runtime/setup-error.mjs'
import { ensureDependencies } from './lib/dependencies.mjs'
import { binOf, node, root } from './lib/project.mjs'

await exitWith(async () => {
  if (!hasDisplay()) throw new SetupError('There is no display to open the console on.')
  await ensureDependencies()
  const electron = await ensureElectron()
  const appArgs = [...electronSwitches(electron), ...process.argv.slice(2)]
  const dev = node([binOf('electron-vite'), 'dev', '--watch', '--', ...appArgs])
  const env = { ...process.env, ELECTRON_EXEC_PATH: electron, ELECTRON_RUN_AS_NODE: undefined }
  return run({ ...dev, env }, { cwd: root })
})
