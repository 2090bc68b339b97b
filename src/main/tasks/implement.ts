import { paragraphs } from '../../shared/markdown.ts'
import { defineNode, type Node } from '../engine/node.ts'
import { ok } from '../engine/outcome.ts'
import { isByGit } from '../store/rows/task.ts'
import type { Tools } from '../store/tools.ts'
import { askAgent } from './agent/ask-agent.ts'
import { describeConflicts } from './agent/prompt.ts'
import { whyOf } from './state.ts'
import { type Traits, withTraits } from './traits.ts'
import { requiresRow, visitTask } from './visit.ts'

const TRAITS: Traits = {
  holdsSlot: true,
  passed: 'The work is written.',
  shown: () => ({ status: 'running', label: 'working' }),
}

export const implement = (
  tools: Tools<'store' | 'engine' | 'home' | 'env'>,
): Node<{ row: string }> =>
  withTraits(
    TRAITS,
    defineNode({
      name: 'implement',
      requires: requiresRow,
      retries: 1,
      async run({ row }, options) {
        const visit = visitTask(tools, row, options.signal)
        const { conflicted } = visit.task
        const why = whyOf(visit.task)
        // What git has merged cleanly needs no agent.
        if (isByGit(visit.task) && conflicted.length === 0 && why === null) return ok()
        const situation = paragraphs(
          why ? `An earlier attempt ended like this: ${why}` : '',
          describeConflicts(conflicted),
        )
        return askAgent(tools, visit, options, { kind: 'work', label: 'Implement', situation })
      },
    }),
  )
