import { mock } from 'node:test'
import { buildProgram } from '../../src/main/cli/program.ts'
import { Terminal } from '../../src/main/cli/terminal.ts'

export const PRINTED_FILE = 'printed.json'

/** What a release's command line printed for the fixture's data folder, and at what instant. */
export interface Printed {
  at: number
  outputs: { args: string[]; text: string }[]
}

/**
 * What `downbeat ARGS` prints into a pipe. It runs in this process, as there are some seventy to
 * ask, and with the clock stopped in UTC, as forecasts and notices depend on it.
 */
export async function print(home: string, at: number, args: string[]): Promise<string> {
  let text = ''
  Object.assign(process.env, { DOWNBEAT_HOME: home, TZ: 'UTC' })
  // A command expects to be the last thing that its process does, and leaves its listeners on.
  for (const emitter of [process, process.stdout, process.stderr]) {
    mock.method(emitter, 'on', () => emitter)
  }
  const { isTTY } = process.stdout
  process.stdout.isTTY = false
  mock.method(Date, 'now', () => at)
  mock.method(process.stdout, 'write', (chunk: string) => Boolean((text += chunk)))
  try {
    const terminal = new Terminal({ json: args.includes('--json') })
    await buildProgram(terminal).parseAsync(args, { from: 'user' })
    return text
  } finally {
    mock.reset()
    process.stdout.isTTY = isTTY
  }
}
