export function createStore(initial = []) {
  const widgets = new Map()
  let lastId = 0

  function save(widget) {
    widgets.set(widget.id, widget)
    return widget
  }

  const store = {
    list: () => [...widgets.values()],
    has: (id) => widgets.has(id),
    insert: (fields) => save({ id: ++lastId, ...fields }),
    update: (id, fields) => save({ ...widgets.get(id), ...fields }),
    remove(id) {
      const widget = widgets.get(id)
      widgets.delete(id)
      return widget
    },
  }
  for (const fields of initial) store.insert(fields)
  return store
}
