import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { beforeEach, expect, it, onTestFinished } from 'vitest'
import { builtCli } from '../support/built.ts'
import { temporaryFolder, writeFiles } from '../support/repository.ts'
import { canMountSmallDisk, NO_SMALL_DISK, smallDisk } from '../support/small-disk.ts'
import { desk, forTask, task } from './desk.ts'

beforeEach(({ skip }) => {
  if (canMountSmallDisk()) return
  console.warn(NO_SMALL_DISK)
  skip(NO_SMALL_DISK)
})

/** A desk with one thing on a small disk, whose agent writes its file and then waits to be let go. */
async function deskWithSmallDisk(holds: 'data' | 'repository') {
  const disk = await smallDisk()
  const signals = temporaryFolder()
  const steps = [
    { write: 'a.txt', content: 'a\n' },
    { write: join(signals, 'written'), content: '' },
    { waitFor: join(signals, 'go') },
  ]
  const { env, repo, home, ...rest } = desk({ rules: [forTask('a', { steps })] })
  const data = holds === 'data' ? join(disk.root, 'data') : home
  const root = holds === 'data' ? repo.root : join(disk.root, 'repository')
  if (holds === 'repository') await disk.shell('cp -R "$1" "$2"', repo.root, root)
  function downbeat(...args: string[]) {
    const child = execa('nsenter', [...disk.enter, process.execPath, builtCli, ...args], {
      env: { ...env, DOWNBEAT_HOME: data },
      extendEnv: false,
      reject: false,
      all: true,
      input: '',
    })
    onTestFinished(async () => {
      child.kill('SIGINT')
      await child
    })
    return child
  }
  return {
    disk,
    data,
    root,
    downbeat,
    calls: rest.calls,
    run: () =>
      downbeat(
        ...rest.carryOut(task('a')),
        '--repo',
        root,
        '--verify',
        'off',
        '--permissions',
        'edit',
        '--check',
        'true',
      ),
    written: () => expect.poll(() => existsSync(join(signals, 'written'))).toBe(true),
    letGo: () => writeFiles(signals, { go: '' }),
  }
}

it.each([
  ['read-only', 'new', /read-only/],
  ['read-only', 'used', /read-only/],
  ['full', 'new', /disk is full/],
  ['full', 'used', /disk is full/],
])('names a %s data folder that is %s', async (fault, age, cause) => {
  const { disk, data, downbeat } = await deskWithSmallDisk('data')
  if (age === 'used') await downbeat('list')
  await (fault === 'full' ? disk.fill() : disk.makeReadOnly())

  const { exitCode, stderr } = await downbeat('settings', 'run.agents', '2')
  expect(stderr).toContain(data)
  expect(stderr).toMatch(cause)
  expect(stderr).toContain('DOWNBEAT_HOME')
  expect(exitCode).toBe(2)
})

it.each(['data', 'repository'] as const)(
  'says so when the disk of the %s fills under an agent, and finishes once there is room',
  async (holds) => {
    const { disk, root, downbeat, run, written, letGo, calls } = await deskWithSmallDisk(holds)
    const running = run()
    await written()
    await disk.fill()
    letGo()
    const stopped = await running
    expect(stopped.all).toMatch(/disk is full|no space left/i)
    expect(stopped.all).toMatch(new RegExp(`(is free for|data folder is) ${disk.root}`))

    await disk.free()
    const [{ id, branch }] = JSON.parse((await downbeat('list', '--json')).stdout)
    const resumed = await downbeat('resume', id)
    expect(resumed.exitCode, resumed.all).toBe(0)
    expect(await disk.shell('git -C "$1" show "$2:a.txt"', root, branch)).toBe('a')
    expect(new Set(calls().map(({ session }) => session)).size).toBe(1)
  },
)
