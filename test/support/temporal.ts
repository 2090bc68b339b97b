import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { findProgram } from '../../src/main/process/find-program.ts'
import { builtCli } from './built.ts'
import { isolatedGit, temporaryFolder } from './repository.ts'

export const hasTemporal = findProgram('temporal', process.env) !== null

/** A process whose words can be waited for. */
function watch(child: ChildProcess) {
  let text = ''
  for (const stream of [child.stdout, child.stderr])
    stream?.on('data', (chunk: Buffer) => (text += chunk.toString()))
  const closed = once(child, 'close').then(([code]) => code as number | null)
  const isOver = () => child.exitCode !== null || child.signalCode !== null
  return {
    closed,
    text: () => text,
    signal: (name: NodeJS.Signals) => child.kill(name),
    async says(pattern: RegExp) {
      while (!pattern.test(text)) {
        if (isOver()) await closed
        if (isOver() && !pattern.test(text)) throw new Error(`It ended before ${pattern}:\n${text}`)
        await delay(25)
      }
    },
    async end(name: NodeJS.Signals = 'SIGTERM') {
      child.kill('SIGCONT')
      child.kill(name)
      return closed
    },
  }
}

export const startDownbeat = (args: string[], env: NodeJS.ProcessEnv, cli = builtCli) =>
  watch(spawn(process.execPath, [cli, ...args], { env: { ...env, ELECTRON_RUN_AS_NODE: '1' } }))

/** A real `temporal server start-dev` on loopback, whose state outlives a restart. */
export async function startTemporal() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  const folder = temporaryFolder()
  const args = ['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port)]
  const launch = async () => {
    const server = watch(
      spawn('temporal', [...args, '--db-filename', join(folder, 'state.db')], {
        env: { PATH: process.env.PATH, HOME: folder },
      }),
    )
    await server.says(/Server: +\S+:\d+/)
    return server
  }
  let server = await launch()
  return {
    address: `127.0.0.1:${port}`,
    kill: () => server.end('SIGKILL'),
    revive: async () => {
      server = await launch()
    },
  }
}

interface WorkerOptions {
  address: string
  repos: string[]
  slots?: number
  home?: string
  variables?: Record<string, string>
}

/** `downbeat worker`, with a home of its own. */
export async function startWorker(name: string, options: WorkerOptions) {
  const { address, repos, slots = 1, home = temporaryFolder(), variables } = options
  const args = ['--temporal', address, '--slots', String(slots)]
  const worker = startDownbeat(['worker', ...args, ...repos.flatMap((url) => ['--repo', url])], {
    PATH: process.env.PATH,
    HOME: home,
    DOWNBEAT_WORKER: name,
    ...isolatedGit,
    ...variables,
  })
  await worker.says(/ serves /)
  return { ...worker, home }
}
