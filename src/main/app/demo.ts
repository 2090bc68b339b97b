import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { loadDemo, writeDemoProject } from '../scripted/demo.ts'
import { scriptedEnvironment } from '../scripted/environment.ts'
import { makeFirstCommit } from '../git/first-commit.ts'
import { git } from '../git/run-git.ts'
import { variable, without } from '../process/environment.ts'
import { shellWord } from '../process/shell-word.ts'
import type { App, AppOptions } from './app.ts'
import { openApp } from './open-app.ts'

export interface Demo {
  app: App
  runId: string
  /** Stops the agents and deletes the demo's data. */
  close(): Promise<void>
}

/** An app of its own in a temporary folder, so that the demo never mixes with the user's runs. */
export async function openDemo({
  env,
  surface,
}: { env: NodeJS.ProcessEnv } & Pick<AppOptions, 'surface'>): Promise<Demo> {
  const folder = mkdtempSync(join(tmpdir(), 'downbeat-demo-'))
  const pace = Number(env.DOWNBEAT_DEMO_PACE ?? 1)
  const demo = loadDemo({ pace: pace >= 0 ? pace : 1 })
  const repo = join(folder, 'widget')
  writeDemoProject(demo, repo)
  await git(repo, ['init', '--initial-branch=main'])
  for (const [key, value] of Object.entries(REPOSITORY_CONFIG))
    await git(repo, ['config', key, value])
  await makeFirstCommit(repo)

  const PATH = [lendNode(join(folder, 'bin')), variable(env, 'PATH')].join(delimiter)
  const app = await openApp({
    home: join(folder, 'home'),
    env: {
      ...without(env, ['PATH']),
      PATH,
      ...scriptedEnvironment(demo.scenario, join(folder, 'script')),
    },
    surface,
    scripted: true,
  })
  async function close(): Promise<void> {
    await app.close({ agents: 'stop' })
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
  }
  try {
    // The sample's tests share no port or file, so they need not take turns.
    // Its agents are scripted, and it must look the same on a machine with no sandbox.
    await app.call('settings.update', { patch: { maxChecks: 4, run: { permissions: 'edit' } } })
    const { runId } = await app.call('run.start', { repo, spec: demo.spec, consent: true })
    return { app, runId, close }
  } catch (error) {
    await close()
    throw error
  }
}

/** So that merging the demo needs nothing of the user's own git set-up. */
const REPOSITORY_CONFIG = {
  'user.name': 'Downbeat demo',
  'user.email': 'demo@downbeat.invalid',
  'commit.gpgsign': 'false',
  'core.hooksPath': '.git/hooks',
}

/** The sample's check needs `node`, and someone with only the desktop app may have no Node. */
function lendNode(folder: string): string {
  mkdirSync(folder)
  if (process.platform === 'win32') {
    writeFileSync(
      join(folder, 'node.cmd'),
      `@set ELECTRON_RUN_AS_NODE=1\r\n@"${process.execPath}" %*\r\n`,
    )
  } else {
    const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${shellWord(process.execPath)} "$@"\n`
    writeFileSync(join(folder, 'node'), script, { mode: 0o755 })
  }
  return folder
}
