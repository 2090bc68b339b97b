import { print, type Printed } from '../printed.ts'

/** What the command line says of every run and task in the data folder. */
export async function recordPrinted(home: string): Promise<Printed> {
  const at = Date.now()
  const outputs: Printed['outputs'] = []
  const record = async (...args: string[]) => {
    const text = await print(home, at, args)
    outputs.push({ args, text })
    return text
  }
  for (const { id, status, tasks } of JSON.parse(await record('list', '--json'))) {
    await record('export', id)
    await record('status', id, '--json')
    await record('log', id, '--json')
    for (const task of status === 'review' ? [] : tasks) {
      await record('status', id, task.id, '--json')
    }
  }
  return { at, outputs }
}
