/** Collects writes without making them. The store sees none until `commit`. */
export function stageWrites(store) {
  const writes = []
  const removed = new Set()

  return {
    /** Whether the widget would still be there after the writes so far. */
    has: (id) => store.has(id) && !removed.has(id),
    insert(fields) {
      writes.push(() => store.insert(fields))
    },
    update(id, fields) {
      writes.push(() => store.update(id, fields))
    },
    remove(id) {
      removed.add(id)
      writes.push(() => store.remove(id))
    },
    /** Makes the writes in order, and returns the widget of each. */
    commit: () => writes.splice(0).map((write) => write()),
  }
}
