import { setTimeout as sleep } from 'node:timers/promises'

export async function until(condition: () => unknown, describe = (): unknown => String(condition)) {
  const deadline = Date.now() + 60_000
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up on ${JSON.stringify(await describe())}`)
    await sleep(50)
  }
}
