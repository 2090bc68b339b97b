import {
  compilePipeline,
  createEngine,
  defineNode,
  definePipeline,
  ok,
  openDatabase,
  repair,
} from 'downbeat-console/engine'
import { readFile, writeFile } from 'node:fs/promises'
import { z } from 'zod'

const draft = defineNode({
  name: 'draft',
  requires: z.object({ topic: z.string() }),
  provides: z.object({ file: z.string() }),
  async run({ topic }) {
    await writeFile('note.md', `# ${topic}\n\nTODO\n`)
    return ok({ file: 'note.md' })
  },
})

const isFinished = defineNode({
  name: 'isFinished',
  requires: z.object({ file: z.string() }),
  async run({ file }) {
    const text = await readFile(file, 'utf8')
    return text.includes('TODO') ? repair({ summary: 'A TODO is left.' }) : ok()
  },
})

const finish = defineNode({
  name: 'finish',
  requires: z.object({ file: z.string(), lastFailure: z.object({ summary: z.string() }) }),
  async run({ file, lastFailure }) {
    console.log(`Repairing: ${lastFailure.summary}`)
    await writeFile(file, (await readFile(file, 'utf8')).replace('TODO', 'One commit each.'))
    return ok()
  },
})

const pipeline = definePipeline<{ topic: string }>('note', 'topic')
  .then(draft)
  .gate(isFinished)
  .repair(finish, { budget: 2 })
  .build()

// Run this twice: the second time the run is found in runs.db, and no node runs again.
const engine = createEngine({ database: openDatabase('runs.db') })
const { id } = engine.start(compilePipeline(pipeline), { topic: 'Transitions' }, { id: 'note-1' })
await engine.advance(id)
console.log(
  engine
    .audit(id)
    .map(({ to }) => to)
    .join(' → '),
)
