// npm run chaos -- [SEED] [KILLS]
import { availableParallelism } from 'node:os'
import { runCampaign, type Tally } from './campaign.ts'

const [seed = '1', wanted = '500', ...rest] = process.argv.slice(2)
if (!/^[1-9]\d*$/.test(wanted) || rest.length > 0) {
  console.error('Usage: npm run chaos -- [SEED] [KILLS], where KILLS is a positive whole number.')
  process.exit(2)
}
if (process.platform === 'win32') {
  console.error('The chaos test needs process groups and a POSIX shell, which Windows lacks.')
  process.exit(2)
}

function totals({ trials, failures }: Tally): string {
  const sum = (of: (trial: Tally['trials'][number]) => number) =>
    trials.reduce((total, trial) => total + of(trial), 0)
  return (
    `${Math.round(process.uptime())} s: ${failures.length} runs failed. ${trials.length} were sound, with ` +
    `${sum(({ kills }) => kills.length)} kills (${sum(({ kills }) => kills.filter(({ withGit }) => withGit).length)} took git too), ` +
    `${sum(({ calls }) => calls)} agent calls and ${sum(({ heads }) => heads)} heads checked in fresh clones.`
  )
}

function table(title: string, names: string[]): void {
  console.log(`\n${title}`)
  for (const [name, { length }] of Map.groupBy(names.toSorted(), (name) => name))
    console.log(`  ${name.padEnd(30)}${String(length).padStart(6)}`)
}

const tally = await runCampaign({
  seed,
  kills: Number(wanted),
  parallel: 2 * availableParallelism(),
  reach: 4,
  mishapsPerRun: 3,
  onRun: (line, soFar) => console.log(`${line}\n  After ${totals(soFar)}`),
})

const { trials, failures } = tally
table(
  'Sound runs by mishap:',
  trials.flatMap(({ mishaps }) => mishaps),
)
table(
  'Their kills by what was under way (one kill can meet several):',
  trials.flatMap(({ kills }) => kills.flatMap(({ phases }) => phases)),
)
console.log(`\nSeed ${seed}, after ${totals(tally)}`)
for (const failure of failures) console.log(`\n${failure}`)
process.exitCode = failures.length > 0 ? 1 : 0
