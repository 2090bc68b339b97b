// npm run chaos -- [SEED] [KILLS]
import { availableParallelism } from 'node:os'
import { runCampaign } from './campaign.ts'

const [seed = '1', wanted = '500', ...rest] = process.argv.slice(2)
if (!/^[1-9]\d*$/.test(wanted) || rest.length > 0) {
  console.error('Usage: npm run chaos -- [SEED] [KILLS], where KILLS is a positive whole number.')
  process.exit(2)
}
if (process.platform === 'win32') {
  console.error('The chaos test needs process groups and a POSIX shell, which Windows lacks.')
  process.exit(2)
}

const { undisturbed, trials, failures } = await runCampaign({
  seed,
  kills: Number(wanted),
  parallel: 2 * availableParallelism(),
  reach: 6,
  onRun: console.error,
})

const kills = trials.flatMap((trial) => trial.kills)
const phases = Map.groupBy(
  kills.flatMap((kill) => kill.phases),
  (phase) => phase,
)
const row = (label: string, value: number | string) =>
  console.log(`${label.padEnd(44)}${String(value).padStart(6)}`)

row('Seed', seed)
row('Seconds', Math.round(process.uptime()))
row('Runs that broke a promise', failures.length)
row('Sound runs', trials.length)
row('  Kills', kills.length)
row('  Kills that took git down too', kills.filter(({ withGit }) => withGit).length)
row('  Agent calls', trials.flatMap(({ calls }) => calls).length)
row('  Agent calls of as many undisturbed runs', trials.length * undisturbed.calls.length)
console.log('Kills by what was under way (one kill can meet several):')
for (const [phase, { length }] of phases) row(`  ${phase}`, length)
console.log(
  '\nA sound run ends done, with the tree and the agent calls of an undisturbed one and one commit\n' +
    'for each task. No worktree had two agents, and no process or worktree is left.',
)
for (const failure of failures) console.log(`\n${failure}`)
process.exitCode = failures.length > 0 ? 1 : 0
