import type { Engine } from '../engine/engine.ts'
import type { Environment } from '../process/environment.ts'
import type { CheckRunner } from './check-runner.ts'
import type { Store } from './store.ts'

interface Everything {
  store: Store
  engine: Engine
  /** The data folder. */
  home: string
  env: Promise<Environment>
  checks: CheckRunner
}

/** What the parts of the app work with; each names those that it uses. All state is in the store. */
export type Tools<Used extends keyof Everything = keyof Everything> = Pick<Everything, Used>
