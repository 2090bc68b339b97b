import { existsSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { execa } from 'execa'
import { beforeAll, describe, expect, it } from 'vitest'
import { liftLimit } from '../../src/main/scripted/account.ts'
import { readCalls } from '../../src/main/scripted/calls.ts'
import { loadDemo, writeDemoProject } from '../../src/main/scripted/demo.ts'
import { applyChange, changeOf } from '../../src/main/scripted/effects.ts'
import { openStage } from '../../src/main/scripted/stage.ts'
import { beginTake } from '../../src/main/scripted/take.ts'
import { coverage } from '../../src/shared/plan/coverage.ts'
import { buildGraph } from '../../src/shared/plan/graph.ts'
import { isBetter } from '../../src/shared/plan/refinement.ts'
import { planSchema, type Plan, type PlanTask } from '../../src/shared/plan/schema.ts'
import { scorePlan } from '../../src/shared/plan/score.ts'
import { sharedFiles } from '../../src/shared/plan/shared-files.ts'
import { validatePlan } from '../../src/shared/plan/validate.ts'
import type { Evidence } from '../../src/shared/views/evidence.ts'
import { checkoutState, temporaryFolder } from '../support/repository.ts'
import { findCli } from '../../src/main/agents/call/cli.ts'
import { builtAgents } from '../support/built.ts'

const demo = loadDemo({ pace: 0 })

function setUp() {
  const [cwd, folder] = [temporaryFolder(), temporaryFolder()]
  writeDemoProject(demo, cwd)
  return { cwd, folder, env: builtAgents(demo.scenario, folder) }
}

/** Plays turns in this process and without their commands, which is far quicker. */
function rehearsal() {
  const { cwd, folder, env } = setUp()
  const stage = openStage(env.DOWNBEAT_SCENARIO)
  const usual = { provider: 'claude' as const, pid: 1, readOnly: false, cwd, argv: [], slot: null }
  function play(prompt: string) {
    const take = beginTake(stage, { ...usual, session: crypto.randomUUID(), prompt })
    const changed: string[] = []
    for (const step of take.steps) {
      const change = ('write' in step || 'edit' in step) && changeOf(step, cwd)
      if (!change) continue
      applyChange(change)
      changed.push(relative(cwd, change.path).replaceAll('\\', '/'))
    }
    const outcome = take.finish!()
    liftLimit(folder, 'claude')
    return { changed, answer: outcome.kind === 'answer' ? outcome.answer : undefined }
  }
  return { cwd, play }
}

const promptOf = (task: PlanTask, heading = 'Task') =>
  `# ${heading} ${task.id}: ${task.title}\n\n${task.description}`

const wavesOf = (plan: Plan) =>
  scorePlan(plan).waves.map((wave) => plan.tasks.filter(({ id }) => wave.includes(id)))

const planner = rehearsal()
const versions = ['# Plan the work', ...Array(3).fill('# Refine the plan')].map((prompt) => {
  const plan = planSchema.parse(planner.play(prompt).answer)
  return { plan, score: scorePlan(plan) }
})
const [weak, discarded, better, refinedOnRequest] = versions

describe("the demo's plans", () => {
  it('are valid and cover every requirement', () => {
    for (const { plan } of versions) {
      expect(validatePlan(plan)).toEqual([])
      expect(coverage(plan).uncovered).toEqual([])
    }
  })

  it('start weak, and pass the threshold at the second refinement', () => {
    expect(versions.map(({ score }) => score.parallelizationScore)).toEqual([47, 25, 75, 83])
    expect(isBetter(discarded, weak).better).toBe(false)
    expect(isBetter(better, weak).better).toBe(true)
  })

  it('show four waves, both providers, an implied dependency and a shared file', () => {
    const graph = buildGraph(better.plan)
    const validation = graph.nodes.get('validation')!
    expect(graph.waves.map((wave) => wave.length)).toEqual([4, 3, 1, 2])
    expect(new Set(better.plan.tasks.map(({ agent }) => agent))).toEqual(new Set([null, 'codex']))
    expect(validation.task.dependsOn).not.toContain('limit')
    expect(validation.dependencies.map(({ id }) => id)).toContain('limit')
    expect(sharedFiles(graph)).toHaveLength(1)
    expect(sharedFiles(buildGraph(refinedOnRequest.plan))).toEqual([])
  })
})

describe("the demo's tasks", () => {
  const { cwd, folder, env } = setUp()
  const checks: [string, boolean][] = []
  let failure = ''

  async function check(moment: string) {
    const [command] = JSON.parse(demo.files['downbeat.json']).checks
    const { failed, stdout } = await execa(command, { cwd, shell: true, reject: false })
    checks.push([moment, !failed])
    if (failed) failure = stdout
  }

  async function ask(prompt: string) {
    const codex = findCli('codex', env)!
    const args = [...codex.args, 'exec', '--json', '-s', 'workspace-write', '-']
    const options = { cwd, input: prompt, env: codex.env, reject: false }
    const { failed, stdout } = await execa(codex.command, args, options)
    expect(stdout).not.toContain('"status":"failed"')
    return !failed
  }

  beforeAll(async () => {
    const [first, ...later] = wavesOf(better.plan)
    await check('before')
    for (const task of first) await ask(promptOf(task))
    await check('first wave')
    for (const task of first.filter(({ id }) => ['limit', 'parser'].includes(id)))
      await ask(promptOf(task, 'Repair task'))
    for (const task of later.flat()) {
      if (await ask(promptOf(task))) continue
      liftLimit(folder, 'codex')
      await ask(promptOf(task, 'Continue task'))
    }
    await check('after')
  })

  it('really fail one check, and leave a project that passes its tests', () => {
    expect(checks).toEqual([
      ['before', true],
      ['first wave', false],
      ['after', true],
    ])
    expect(failure).toContain('docs/settings.md does not mention STOCKROOM_MAX_BATCH_SIZE')
  })

  it('meet one usage limit, of 8 seconds at the usual pace', () => {
    const unfinished = readCalls(folder).filter(({ ending }) => ending !== 'done')
    expect(unfinished).toMatchObject([{ task: 'executor', ending: 'limit' }])
    const executor = loadDemo().scenario.rules.find(({ name }) => name === 'executor')!
    expect(executor.turns[0].end).toMatchObject({ limit: { resetsIn: 8 } })
  })

  it.each([1, 2, 3, 4])(
    'write the same project from version %i, each within its files, even if repeated',
    (version) => {
      const other = rehearsal()
      for (const task of wavesOf(versions[version - 1].plan).flat()) {
        const changed = ['Task', 'Continue task', 'Repair task'].flatMap(
          (heading) => other.play(promptOf(task, heading)).changed,
        )
        expect(new Set(changed)).toEqual(new Set(task.writes))
      }
      expect(checkoutState(other.cwd)).toEqual(checkoutState(cwd))
    },
  )

  it('are followed by a report whose places exist', () => {
    const { requirements } = planner.play('# Closing report').answer as {
      requirements: { id: string; places: { path: string; line: number }[] }[]
    }
    expect(requirements.map(({ id }) => id)).toEqual(better.plan.requirements.map(({ id }) => id))
    for (const { path, line } of requirements.flatMap(({ places }) => places)) {
      const text = readFileSync(join(cwd, path), 'utf8').split('\n')[line - 1]
      expect(text, `${path}:${line}`).toMatch(/batch|operation|^test\(/i)
    }
  })

  it.each([1, 2, 3, 4])('of version %i get reviews whose every citation holds', (version) => {
    const { cwd, play } = rehearsal()
    const read = (path: string) => readFileSync(join(cwd, path), 'utf8')
    const exists = (path: string) => existsSync(join(cwd, path))
    function review(task: PlanTask) {
      const numbered = task.acceptance.map((text, at) => `${at + 1}. ${text}`)
      const prompt = [
        promptOf(task, 'Review task'),
        ...numbered,
        ...task.writes.filter(exists).map(read),
      ]
      const { criteria } = play(prompt.join('\n')).answer as Pick<Evidence, 'criteria'>
      expect(criteria).toHaveLength(task.acceptance.length)
      for (const { note, places } of criteria) {
        // A note quotes the first line that it cites, and the rest are a test's assertions.
        const [code, ...tests] = places.map(({ path, line }) => read(path).split('\n')[line - 1])
        expect(code, note).toContain(/`(.+?)`/.exec(note)![1])
        for (const line of tests) expect(line, note).toContain('assert.')
      }
      return criteria.every(({ verdict }) => verdict === 'met')
    }

    const caught: string[] = []
    const { plan } = versions[version - 1]
    for (const task of wavesOf(plan).flat()) {
      for (const heading of ['Task', 'Continue task']) play(promptOf(task, heading))
      if (!review(task)) caught.push(task.id)
      play(promptOf(task, 'Repair task'))
      expect(review(task), task.id).toBe(true)
    }
    expect(caught).toEqual(version < 3 ? [] : ['parser'])
  })

  it('get no verdict on a criterion that a person has changed', () => {
    expect(planner.play('# Review task route: Route\n\n1. It sings.').answer).toMatchObject({
      criteria: [{ verdict: 'unverified' }],
    })
  })

  it('leave a note for a follow-up', () => {
    expect(rehearsal().play('# Task follow-up-1: Rename it').changed).toEqual([
      'docs/to-do/follow-up-1.md',
    ])
  })
})
