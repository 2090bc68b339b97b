// Each function prepares a run in `folder`, and returns the part to be timed and a way to close it.
import { join } from 'node:path'
import { Annotation, END, START, StateGraph } from '@langchain/langgraph'
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import * as factory from 'llm-agent-factory'
import { z } from 'zod'

export function llmAgentFactory({ folder, transitions, seed, next }) {
  const shape = z.object({ note: z.string() })
  let builder = factory.definePipeline('bench', 'bench')
  for (let n = 0; n < transitions; n++) {
    const run = async ({ note }) => ({ ok: true, provides: { note: next(note) } })
    builder = builder.then(
      factory.defineNode({ name: `n${n}`, requires: shape, provides: shape, run }),
    )
  }
  const pipeline = builder.build()
  const { executors, transitions: table, startState } = factory.compilePipeline(pipeline, {})
  const machine = new factory.StateMachine(executors, table, {
    saveCheckpoint: (draft) =>
      factory.saveCheckpoint(folder, {
        ...draft,
        pipeline: { name: pipeline.name, hash: pipeline.hash },
      }),
    appendAudit: factory.createAuditWriter(folder),
  })
  const context = {
    runId: 'run',
    runsDir: folder,
    seq: 0,
    pipeline: pipeline.name,
    options: { verbose: false, settingOverrides: {}, settingDefaults: {} },
    nodeRetries: {},
    retryHints: {},
    repairAttempts: 0,
    priorAttemptSummaries: [],
    usedModels: {},
    ...seed,
  }
  return { run: () => machine.run(startState, context) }
}

/** One node in a loop: a step of LangGraph's costs more the more nodes there are. */
export function langGraph({ folder, transitions, seed, next }) {
  const checkpointer = SqliteSaver.fromConnString(join(folder, 'runs.db'))
  const graph = new StateGraph(Annotation.Root({ note: Annotation(), rest: Annotation() }))
    .addNode('step', ({ note }) => ({ note: next(note) }))
    .addEdge(START, 'step')
    .addConditionalEdges('step', ({ note }) => (Number(note) < transitions ? 'step' : END))
    .compile({ checkpointer })
  const config = { configurable: { thread_id: 'run' }, recursionLimit: transitions + 1 }
  return { run: () => graph.invoke(seed, config), close: () => checkpointer.db.close() }
}
