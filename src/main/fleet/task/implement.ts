import { paragraphs } from '../../../shared/markdown.ts'
import { defineNode, type Node } from '../../engine/node.ts'
import { ok } from '../../engine/outcome.ts'
import type { Fleet } from '../fleet.ts'
import { askAgent } from './ask-agent.ts'
import { describeConflicts } from './prompt.ts'
import { requiresRow, visitTask } from './visit.ts'

export const implement = (fleet: Fleet): Node<{ row: string }> =>
  defineNode({
    name: 'implement',
    requires: requiresRow,
    retries: 1,
    async run({ row }, options) {
      const visit = visitTask(fleet, row, options.signal)
      const { mergeOf, conflicted, why } = visit.task
      // What git has merged cleanly needs no agent.
      if (mergeOf && conflicted.length === 0 && why === null) return ok()
      const situation = paragraphs(
        why ? `An earlier attempt ended like this: ${why}` : '',
        describeConflicts(conflicted),
      )
      return askAgent(fleet, visit, options, { kind: 'work', label: 'Implement', situation })
    },
  })
