import { join } from 'node:path'
import { electronDistribution } from '#runtime/electron.mjs'
import { electronPath, projectRoot } from '../e2e/support/sandbox.ts'
import { expect, test } from '../e2e/support/test.ts'
import { developer, resourcesIn } from './machine.ts'

test('the packaged Linux app runs the demo to its end', async ({ sandbox }) => {
  test.skip(process.platform !== 'linux', 'It starts a Linux executable.')
  // Outside the checkout, where a module that was left out cannot be found in a parent folder.
  const output = join(sandbox.folder, 'release')
  await developer('npm', ['run', 'package', '--', `--config.directories.output=${output}`], {
    cwd: projectRoot,
    env: { ELECTRON_OVERRIDE_DIST_PATH: electronDistribution(electronPath).folder },
  })
  const app = join(
    output,
    process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`,
  )
  expect(resourcesIn(join(app, 'resources/app'))).toEqual(resourcesIn())

  const session = await sandbox.launch({
    executable: join(app, 'downbeat-app'),
    args: ['--demo'],
    env: { DOWNBEAT_DEMO_PACE: '0' },
  })
  expect(await session.inMain((electron) => electron.app.isPackaged)).toBe(true)
  await session.page.getByRole('button', { name: /^Approve/ }).click()
  await expect
    .poll(() => session.call('overview', {}), { timeout: 300_000, intervals: [500] })
    .toMatchObject({ scripted: true, runs: [{ status: 'done' }] })

  await session.quit()
  await expect.poll(() => sandbox.processes()).toEqual([])
})
