import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { ElectronApplication, Page } from '@playwright/test'
import type { Bridge, CallInput, CallName, CallOutput } from '../../../src/shared/contract.ts'

/** One start of the real app. */
export class Session {
  readonly electron: ElectronApplication
  /** The window that opened first. */
  readonly page: Page
  /** Settles with the exit code. */
  readonly exited: Promise<number | null>
  readonly #process: ChildProcess

  constructor(electron: ElectronApplication, page: Page) {
    this.electron = electron
    this.page = page
    this.#process = electron.process()
    this.exited = once(this.#process, 'exit').then(([code]) => code)
  }

  /** Calls the app through the page's own bridge, to arrange or inspect. A refusal throws. */
  call<Name extends CallName>(name: Name, input: CallInput<Name>): Promise<CallOutput<Name>> {
    return callFrom(this.page, name, input)
  }

  /**
   * Runs a function in the main process, on a turn of its own. Playwright's `evaluate` may interrupt
   * running code, and fails if V8 collects its promise before that code has ended.
   */
  inMain<Result, Input>(
    action: (electron: typeof import('electron'), input: Input) => Result,
    input?: Input,
  ): Promise<Awaited<Result>> {
    return this.electron.evaluate(
      async (electron, call) => {
        await new Promise((resolve) => setImmediate(resolve))
        // oxlint-disable-next-line typescript/no-implied-eval -- a function crosses processes only as its source
        return new Function(`return ${call.source}`)()(electron, call.input)
      },
      { source: String(action), input },
    )
  }

  async resize(width: number, height: number) {
    await this.inMain(
      ({ BrowserWindow }, size) => BrowserWindow.fromId(1)?.setContentSize(size.width, size.height),
      { width, height },
    )
    await this.page.waitForFunction(`innerWidth === ${width} && innerHeight === ${height}`)
  }

  /** Quits with no question asked, as at logout. Agents are left running. */
  async quit() {
    await this.inMain(({ powerMonitor }) => {
      setImmediate(() => powerMonitor.emit('shutdown'))
    })
    await this.exited
  }

  /** Ends the app as a crash would. Agents are left running. */
  async kill() {
    this.#process.kill('SIGKILL')
    await this.exited
  }
}

export async function callFrom<Name extends CallName>(
  page: Page,
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  const reply = await page.evaluate(
    (call) => (globalThis as unknown as { downbeat: Bridge }).downbeat.call(call.name, call.input),
    { name: name as CallName, input: input as CallInput<CallName> },
  )
  if (!reply.ok) throw new Error(reply.message)
  return reply.value as CallOutput<Name>
}
