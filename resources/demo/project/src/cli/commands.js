const COMMANDS = {
  async list(client) {
    const widgets = await client.list()
    return widgets.map(({ id, name, quantity }) => `${id}\t${name}\t${quantity}`).join('\n')
  },

  async add(client, name, quantity) {
    const { id } = await client.add({ name, quantity: Number(quantity) })
    return `Added widget ${id}.`
  },
}

export async function runCommand(client, [name, ...args]) {
  if (!Object.hasOwn(COMMANDS, name)) {
    return { ok: false, text: `The commands are: ${Object.keys(COMMANDS).join(', ')}.` }
  }
  try {
    return { ok: true, text: await COMMANDS[name](client, ...args) }
  } catch (error) {
    return { ok: false, text: [error.message, ...(error.problems ?? [])].join('\n  ') }
  }
}
