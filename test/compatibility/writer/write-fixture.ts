// Writes ../fixtures/<version>.json.gz with the code as it is. Run it once for each release, on Node 24.
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { isolatedGit, temporaryFolder } from '../../support/repository.ts'
import { pack } from '../archive.ts'
import { PRINTED_FILE } from '../printed.ts'
import { cutPower } from './cut-power.ts'
import { recordPrinted } from './record-printed.ts'
import { runsAtRest } from './runs-at-rest.ts'
import { runsAtWork } from './runs-at-work.ts'
import { openWorld } from './world.ts'

Object.assign(process.env, isolatedGit)
const project = join(import.meta.dirname, '../../..')
const root = temporaryFolder()
// Those at work keep their agents' slots, so they come last.
const stories = [...runsAtRest, ...runsAtWork]
const world = await openWorld(root, stories)

try {
  await world.app.call('settings.update', {
    patch: {
      maxAgents: 6,
      maxChecks: 3,
      billing: {
        claude: { allowApiKey: false, allowOverage: true },
        codex: { allowApiKey: true, allowOverage: false },
      },
    },
  })
  for (const story of stories) {
    console.log(story.title)
    await story.play(world.stage(story))
  }
  await world.app.close({ agents: 'leave' })
  for (const story of stories) await story.whileClosed?.(world.stage(story))
} finally {
  await world.app.close({ agents: 'leave' })
  await cutPower(world.home)
}
writeFileSync(join(root, PRINTED_FILE), JSON.stringify(await recordPrinted(world.home)))

// It names temporary files of the writer, and a test brings its own.
rmSync(join(root, 'script/scenario.json'))

const { version } = JSON.parse(readFileSync(join(project, 'package.json'), 'utf8'))
pack(root, join(import.meta.dirname, '../fixtures', `${version}.json.gz`), {
  [process.execPath]: 'node',
  [project]: '/downbeat',
})
