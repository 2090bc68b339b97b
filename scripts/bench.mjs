import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { run } from '../bin/runtime/run.mjs'
import { exitWith, SetupError } from '../bin/runtime/setup-error.mjs'
import { ensureBuilt } from './lib/build.mjs'
import { root } from './lib/project.mjs'
import { installTemporal, testNode, withDisplay } from './lib/test-runtime.mjs'

const folder = join(root, 'test/bench')
const suffix = '.bench.ts'

await exitWith(async () => {
  const [wanted, ...args] = process.argv.slice(2)
  const names = readdirSync(folder)
    .filter((file) => file.endsWith(suffix))
    .map((file) => file.slice(0, -suffix.length))
  if (wanted && !names.includes(wanted)) {
    throw new SetupError(`There is no benchmark "${wanted}". Choose from: ${names.join(', ')}.`)
  }

  await ensureBuilt()
  let exitCode = 0
  for (const name of wanted ? [wanted] : names) {
    console.log(`\n# ${name}\n`)
    if (name === 'workers') await installTemporal()
    const command = withDisplay(await testNode([join(folder, name + suffix), ...args]))
    const code = await run(command, { cwd: root })
    if (code > 128) return code
    exitCode ||= code
  }
  return exitCode
})
