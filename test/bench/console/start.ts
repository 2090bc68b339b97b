import { join } from 'node:path'
import { expect } from '@playwright/test'
import Database from 'better-sqlite3'
import { execa } from 'execa'
import { electronSwitches } from '#runtime/electron.mjs'
import { startPlan } from '../../e2e/support/fleet.ts'
import { electronPath, projectRoot, type Sandbox } from '../../e2e/support/sandbox.ts'
import { createRepository } from '../../support/repository.ts'
import { percentile, type Result } from './result.ts'

const RUNS = 1000
const STARTS = 7
const MOST_TIMES = 1.35

/** From the start of the process to the painted list of runs, against a window that shows a word. */
export async function start(sandbox: Sandbox): Promise<Result[]> {
  await storeRuns(sandbox)
  const blankApp = [`--user-data-dir=${join(sandbox.folder, 'blank')}`, script('blank.cjs')]
  const [blank, real]: number[][] = [[], []]
  // In turns, so that a busy moment hits both. The first of each only fills the caches.
  for (let turn = 0; turn <= STARTS; turn++) {
    blank.push(await timeToPaint(sandbox, blankApp, 'p'))
    real.push(await timeToPaint(sandbox, [projectRoot], '[data-run]'))
  }
  const [base, ours] = [blank, real].map((times) => percentile(times.slice(1), 0.5))
  return [
    { measure: `Start of a blank window, median of ${STARTS}`, value: `${base} ms`, target: '' },
    {
      measure: 'Start to usable, with 1,000 stored runs',
      value: `${ours} ms, ${(ours / base).toFixed(2)} times`,
      target: `within ${MOST_TIMES} times`,
      met: ours / base <= MOST_TIMES,
    },
  ]
}

const script = (name: string) => join(import.meta.dirname, name)

async function timeToPaint(sandbox: Sandbox, app: string[], usable: string): Promise<number> {
  const args = [...electronSwitches(electronPath), '--require', script('first-paint.cjs'), ...app]
  const env = { ...sandbox.env, USABLE: usable }
  const began = Date.now()
  const { stdout } = await execa(electronPath, args, { env, extendEnv: false, timeout: 60_000 })
  const painted = /usable at (\d+)/.exec(stdout)
  if (!painted) throw new Error(`The window closed before it was usable.\n${stdout}`)
  return Number(painted[1]) - began
}

/** Carries out one real run, and copies its every row under other ids. */
async function storeRuns(sandbox: Sandbox): Promise<void> {
  const steps = [{ write: '{{task}}.txt', content: 'Done\n' }]
  const session = await sandbox.launch({ scenario: { rules: [{ turns: [{ steps }] }] } })
  const tasks = ['a', 'b', 'c', 'd'].map((id) => ({ id, title: id, writes: [`${id}.txt`] }))
  const run = await startPlan(session, {
    repo: createRepository().root,
    plan: { title: 'A stored run', tasks },
  })
  await run.until('done')
  await expect.poll(async () => (await run.get()).settled, { timeout: 60_000 }).toBe(true)
  await session.quit()

  const database = new Database(join(sandbox.home, 'downbeat.db'))
  database.pragma('foreign_keys = OFF')
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck()
  database.transaction(() => {
    for (const table of tables.all() as string[]) {
      const rows = database.prepare(`SELECT * FROM ${table}`).raw().all() as unknown[][]
      for (const row of rows.filter((cells) => cells.join().includes(run.runId))) {
        copyRow(database, table, row, run.runId)
      }
    }
  })()
  const stored = database.prepare('SELECT count(*) FROM run_index').pluck().get()
  database.close()
  if (stored !== RUNS) throw new Error(`The store holds ${String(stored)} runs, not ${RUNS}.`)
}

function copyRow(database: Database.Database, table: string, row: unknown[], runId: string): void {
  const insert = database.prepare(`INSERT INTO ${table} VALUES (${row.map(() => '?').join()})`)
  for (let copy = 1; copy < RUNS; copy++) {
    const id = String(copy).padStart(runId.length, '0')
    const cells = row.map((cell) => (typeof cell === 'string' ? cell.replaceAll(runId, id) : cell))
    // A key that does not hold the run's id, such as a call's, needs a mark of its own.
    if (cells[0] === row[0]) cells[0] = `${String(row[0])}-${id}`
    insert.run(cells)
  }
}
