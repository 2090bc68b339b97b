import { once } from 'node:events'
import { execa } from 'execa'
import { describe, expect, it } from 'vitest'

const runModule = import.meta.resolve('../../bin/runtime/run.mjs')

/** A launcher whose child runs this code. */
function launch(code: string) {
  const launcher = `
    const { run } = await import(${JSON.stringify(runModule)})
    process.exitCode = await run({ file: process.execPath, args: ['-e', ${JSON.stringify(code)}] })`
  return execa(process.execPath, ['--input-type=module', '-e', launcher], { reject: false })
}

describe('the launcher', () => {
  it("exits with its child's code", async () => {
    expect((await launch('process.exit(3)')).exitCode).toBe(3)
  })

  describe.skipIf(process.platform === 'win32')('with signals', () => {
    it.each(['SIGINT', 'SIGTERM'] as const)('passes %s on and waits', async (signal) => {
      const launcher = launch(`
        process.on('${signal}', () => process.exit(7))
        setInterval(() => {}, 1000)
        console.log('ready')`)
      await once(launcher.stdout, 'data')
      process.kill(launcher.pid, signal)
      expect((await launcher).exitCode).toBe(7)
    })

    it('reports a killed child as a shell would', async () => {
      expect((await launch("process.kill(process.pid, 'SIGKILL')")).exitCode).toBe(137)
    })
  })
})
