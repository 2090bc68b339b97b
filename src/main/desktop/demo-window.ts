import type { App } from '../app/app.ts'
import type { Demo } from '../app/demo.ts'
import type { Environment } from '../process/environment.ts'
import { ConsoleWindow } from './console-window.ts'

/** The demo has a window and a temporary data folder of its own, and ends when that window closes. */
export class DemoWindow {
  readonly window: ConsoleWindow
  readonly #env: Promise<Environment>
  #demo: Promise<Demo> | null = null
  #closing: Promise<void> = Promise.resolve()

  constructor(env: Promise<Environment>, window = new ConsoleWindow('demo')) {
    this.#env = env
    this.window = window
    window.onOpenOrClose(() => {
      if (!window.native) void this.close()
    })
  }

  async open(): Promise<void> {
    this.#demo ??= this.#start()
    const native = this.window.show()
    try {
      await this.#demo
    } catch (error) {
      this.#demo = null
      native.destroy()
      throw error
    }
  }

  async app(): Promise<App | undefined> {
    return (await this.#demo)?.app
  }

  close(): Promise<void> {
    const demo = this.#demo
    this.#demo = null
    this.#closing = this.#closing.then(async () => (await demo)?.close()).catch(console.error)
    return this.#closing
  }

  async #start(): Promise<Demo> {
    const { openDemo } = await import('../app/demo.ts')
    const demo = await openDemo({ env: await this.#env, surface: 'console' })
    demo.app.subscribe((update) => this.window.send({ type: 'update', update }))
    this.window.send({ type: 'open', runId: demo.runId, taskId: null })
    return demo
  }
}
