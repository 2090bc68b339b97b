import { listInProse } from '../../shared/wording.ts'
import { selectTask } from '../state/store.ts'
import { toast } from '../state/toasts.ts'
import { addTask, connect, cut, freshId, removeTask } from './edits.ts'
import type { GraphEditing } from './graph/scene.ts'
import type { Review } from './use-review.ts'

/** The edits that change the graph, each with what the conductor should be told of it. */
export function editorOf({ edits, view }: Review): GraphEditing & { add: () => void } {
  const { draft, apply } = edits
  return {
    add() {
      const used = [draft, ...view.versions.map(({ plan }) => plan)].flatMap(({ tasks }) =>
        tasks.map(({ id }) => id),
      )
      const id = freshId('task-', used)
      apply(addTask(draft, id))
      selectTask(id)
    },
    remove(id) {
      apply(removeTask(draft, id))
      selectTask(null)
    },
    connect(from, to) {
      const result = connect(draft, from, to)
      if ('refusal' in result) toast(result.refusal, 'error')
      else apply(result.plan)
    },
    cut(from, to) {
      const { plan, droppedReads } = cut(draft, from, to)
      apply(plan)
      if (droppedReads.length > 0)
        toast(
          `The task no longer reads ${listInProse(droppedReads)}, which implied that dependency.`,
        )
    },
  }
}
