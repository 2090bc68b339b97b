import { once } from 'node:events'
import { execa, execaSync } from 'execa'
import { onTestFinished } from 'vitest'
import { temporaryFolder } from './repository.ts'

const PRIVATELY = ['--map-root-user', '--mount']
const MOUNT = 'mount -t tmpfs -o size=64m none "$0"'

export const NO_SMALL_DISK = 'SKIPPED: a real small disk needs Linux, with user namespaces allowed.'

export const canMountSmallDisk = () =>
  !execaSync('unshare', [...PRIVATELY, 'sh', '-c', MOUNT, temporaryFolder()], { reject: false })
    .failed

/** A real file system of 64 MB at `root`, which only commands that start with `enter` can see. */
export async function smallDisk() {
  const root = temporaryFolder()
  const holder = execa('unshare', [...PRIVATELY, 'sh', '-c', `${MOUNT} && echo && cat`, root])
  onTestFinished(async () => {
    holder.stdin.end()
    await holder
  })
  await once(holder.stdout, 'data')
  const enter = [`--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials']
  /** `$0` is the disk. */
  const shell = async (script: string, ...args: string[]) =>
    (await execa('nsenter', [...enter, 'sh', '-c', script, root, ...args])).stdout
  return {
    root,
    enter,
    shell,
    free: () => shell('rm "$0/ballast"'),
    fill: () => shell('! cat /dev/zero > "$0/ballast"'),
    makeReadOnly: () => shell('mount -o remount,bind,ro "$0"'),
  }
}
