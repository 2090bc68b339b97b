import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { gitValue } from './run-git.ts'

/** What set-up and checks leave behind. It is nobody's work, even where `.gitignore` forgets it. */
export const byProducts = [
  'node_modules',
  '.venv',
  '__pycache__',
  '*.egg-info',
  '.pytest_cache',
  '.DS_Store',
]

/** Text for `core.excludesFile`. There can be only one such file, so it repeats the user's. */
export async function excludesWithByProducts(folder: string): Promise<string> {
  const standard = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore')
  const args = ['config', '--type=path', `--default=${standard}`, 'core.excludesFile']
  const setting = await gitValue(folder, args)
  const file = resolve(folder, setting)
  const users = setting !== '' && existsSync(file) ? readFileSync(file, 'utf8') : ''
  return `${users}\n${byProducts.join('\n')}\n`
}
