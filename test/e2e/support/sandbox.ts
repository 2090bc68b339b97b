import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { execa } from 'execa'
import { electronDistribution, electronSwitches, ensureElectron } from '#runtime/electron.mjs'
import { readCalls } from '../../../src/main/scripted/calls.ts'
import type { Scenario } from '../../../src/main/scripted/scenario.ts'
import { openDatabase } from '../../../src/main/store/database.ts'
import { APP_MIGRATIONS } from '../../../src/main/store/migrations.ts'
import { openStore } from '../../../src/main/store/store.ts'
import { builtAgents } from '../../support/built.ts'
import { Native } from './native.ts'
import { kill, processesWith } from './processes.ts'
import { Session } from './session.ts'

export const projectRoot = join(import.meta.dirname, '../../..')
export const electronPath = await ensureElectron()

/** All that the app inherits from this machine, so no real account or setting can reach a test. */
const INHERITED =
  /^(path|pathext|comspec|systemroot|lang|display|xauthority|wayland_display|xdg_runtime_dir)$/i

export interface LaunchOptions {
  /** What the scripted agent does. It stays in force for later launches. */
  scenario?: Scenario
  /** For this launch only. Undefined removes a variable. */
  env?: Record<string, string | undefined>
  args?: string[]
  /** Verifies as for a new user, so that every task is tested and reviewed. */
  asNewUser?: boolean
  /** An installed package's folder, in place of this checkout. */
  root?: string
  /** A packaged app, in place of this checkout. Its native dialogs are not stubbed. */
  executable?: string
}

/** A user's machine in a temporary folder: a home, a data folder, and the scripted agent as both CLIs. */
export class Sandbox {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'downbeat-e2e-')))
  /** DOWNBEAT_HOME. */
  readonly home = join(this.folder, 'data')
  /** Where the scripted agent keeps its scenario and state. */
  readonly scenarioFolder = join(this.folder, 'scenario')
  readonly native = new Native(join(this.folder, 'native'))
  readonly env: Record<string, string>
  /** Uncaught errors in any page. The fixture fails a test that leaves one. */
  readonly pageErrors: Error[] = []
  /** What the main process has printed. */
  output = ''
  readonly #sessions: Session[] = []

  constructor() {
    const [user, temporary] = [join(this.folder, 'user'), join(this.folder, 'tmp')]
    for (const folder of [user, temporary]) mkdirSync(folder)
    const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name))
    this.env = {
      ...Object.fromEntries(inherited),
      ...builtAgents({ rules: [] }, this.scenarioFolder),
      // How Electron starts a keeper is part of what these tests prove.
      DOWNBEAT_KEEPER_BIN: '',
      HOME: user,
      USERPROFILE: user,
      TMPDIR: temporary,
      TEMP: temporary,
      TERM: 'dumb',
      GIT_CONFIG_NOSYSTEM: '1',
      DOWNBEAT_HOME: this.home,
      DOWNBEAT_TEST_NATIVE: this.native.folder,
      ELECTRON_OVERRIDE_DIST_PATH: electronDistribution(electronPath).folder,
    }
  }

  /** Changes what the scripted agent does from now on, also while the app is open. */
  script(scenario: Scenario) {
    builtAgents(scenario, this.scenarioFolder)
  }

  /** Every call that the scripted agent has had. */
  agentCalls() {
    return readCalls(this.scenarioFolder)
  }

  /** The arguments that start the app with its native dialogs stubbed. */
  electronArgs(root = projectRoot) {
    const stubs = join(import.meta.dirname, 'native-stubs.cjs')
    return [...electronSwitches(electronPath), '--require', stubs, root]
  }

  /** Opens the console. Launching again after `quit` or `kill` finds the same data. */
  async launch({
    scenario,
    env,
    args = [],
    asNewUser,
    root,
    executable,
  }: LaunchOptions = {}): Promise<Session> {
    if (scenario) this.script(scenario)
    this.#pinSettings(asNewUser)
    const variables = Object.entries({ ...this.env, ...env })
    const electron = await _electron.launch({
      executablePath: executable ?? electronPath,
      args: [...(executable ? electronSwitches(executable) : this.electronArgs(root)), ...args],
      env: Object.fromEntries(variables.flatMap(([name, value]) => (value ? [[name, value]] : []))),
      // Playwright would otherwise force the light theme on the page.
      colorScheme: null,
    })
    electron.process().stderr?.on('data', (chunk) => (this.output += chunk))
    electron.context().on('weberror', (error) => this.pageErrors.push(error.error()))
    electron.context().setDefaultTimeout(60_000)
    const session = new Session(electron, await electron.firstWindow())
    this.#sessions.push(session)
    await session.page.waitForURL(/^downbeat:/)
    return session
  }

  /** Most tests are about something else, and a review or a sandbox would double their cost. */
  #pinSettings(asNewUser = false) {
    const file = join(this.home, 'downbeat.db')
    if (existsSync(this.home)) return
    const database = openDatabase(file, APP_MIGRATIONS)
    openStore(database, Date.now).preferences.put({
      id: 'settings',
      patch: { run: { permissions: 'edit', ...(!asNewUser && { verify: 'off' }) } },
    })
    database.close()
  }

  /** Quits the app if it is open, and opens it again. */
  async relaunch(options?: LaunchOptions): Promise<Session> {
    const last = this.#sessions.at(-1)
    if (last && !last.page.isClosed()) await last.quit()
    return this.launch(options)
  }

  /** Runs the `downbeat` command on the same data folder. It does not throw on a failure. */
  cli(...args: string[]) {
    return execa(electronPath, [join(projectRoot, 'bin/downbeat.mjs'), ...args], {
      env: { ...this.env, ELECTRON_RUN_AS_NODE: '1' },
      extendEnv: false,
      stdin: 'ignore',
      reject: false,
    })
  }

  /** Saves a picture of the newest window, if there is one that still answers. */
  async screenshot(path: string) {
    const page = this.#sessions.at(-1)?.electron.windows().at(-1)
    await page?.screenshot({ path, timeout: 5000 }).catch(() => {})
  }

  /** The pids of everything that was started in this sandbox and still runs. */
  processes() {
    return processesWith(`HOME=${this.env.HOME}`)
  }

  async dispose() {
    await Promise.all(this.#sessions.map((session) => session.kill()))
    // A process may start another between being listed and being killed.
    for (let pids = this.processes(); pids.length > 0; pids = this.processes()) {
      for (const pid of pids) kill(pid)
      await setTimeout(20)
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 })
  }
}
