import { join } from 'node:path'
import { execa, type Options } from 'execa'
import { onTestFinished } from 'vitest'
import { readCalls } from '../../src/main/scripted/calls.ts'
import type { Rule, Scenario, Turn } from '../../src/main/scripted/scenario.ts'
import { planSchema } from '../../src/shared/plan/schema.ts'
import { builtAgents, builtCli } from '../support/built.ts'
import {
  createRepository,
  isolatedGit,
  temporaryFolder,
  writeFiles,
  type Files,
} from '../support/repository.ts'

export const task = (id: string, more = {}) => ({
  id,
  title: `Add ${id}`,
  writes: [`${id}.txt`],
  ...more,
})
export const planOf = (...tasks: object[]) => planSchema.parse({ title: 'Add files', tasks })
export const writesItsFile: Turn = { steps: [{ write: '{{task}}.txt', content: '{{task}}\n' }] }
export const forTask = (id: string, ...turns: Turn[]): Rule => ({ match: { task: id }, turns })

/** A user's machine: a repository, a data folder, and scripted agents in place of both CLIs. */
export function desk(scenario: Partial<Scenario> = {}, files?: Files) {
  const repo = createRepository(files)
  const folder = temporaryFolder()
  const agents = join(folder, 'agents')
  const home = join(folder, 'data')
  const rules = [...(scenario.rules ?? []), forTask('*', writesItsFile)]
  const env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: folder,
    DOWNBEAT_HOME: home,
    ELECTRON_RUN_AS_NODE: '1',
    NODE_COMPILE_CACHE: join(import.meta.dirname, '../../node_modules/.cache/compiled'),
    ...isolatedGit,
    ...builtAgents({ ...scenario, rules }, agents),
  }

  function start(
    args: string[],
    { input = '', cwd = repo.root }: { input?: string | Uint8Array; cwd?: Options['cwd'] } = {},
  ) {
    // Most tests are about something else, and a review or a sandbox would double their cost.
    const pins = Object.entries({ '--verify': 'off', '--permissions': 'edit' })
    const pinned = pins.filter(([flag]) => args[0] === 'run' && !args.includes(flag))
    const words = args.toSpliced(1, 0, ...pinned.flat())
    const child = execa(process.execPath, [builtCli, ...words], {
      cwd,
      env,
      input,
      extendEnv: false,
      reject: false,
    })
    onTestFinished(async () => {
      child.kill('SIGINT')
      await child
    })
    return child
  }

  /** Writes a file outside the repository, and returns its path. */
  function file(name: string, content: string | object): string {
    writeFiles(folder, { [name]: typeof content === 'string' ? content : JSON.stringify(content) })
    return join(folder, name)
  }

  const spec = file('spec.md', '# Add files\n\nOne for each task.\n')
  return {
    repo,
    folder,
    home,
    env,
    spec,
    file,
    start,
    calls: () => readCalls(agents),
    downbeat: (...args: string[]) => start(args),
    /** The arguments that carry out these tasks with no planner or review. */
    carryOut: (...tasks: object[]) => [
      'run',
      spec,
      '--yes',
      '--plan',
      file('plan.json', { tasks }),
    ],
    json: async (...args: string[]) => {
      const { exitCode, stdout, stderr } = await start([...args, '--json'])
      return { exitCode, stderr, value: JSON.parse(stdout) }
    },
  }
}
