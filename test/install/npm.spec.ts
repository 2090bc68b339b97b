import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { projectRoot, type Sandbox } from '../e2e/support/sandbox.ts'
import { expect, test } from '../e2e/support/test.ts'
import { developer, networkEnv, resourcesIn } from './machine.ts'

const manifest = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'))
const INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund']

const sources: Record<string, (sandbox: Sandbox) => Promise<string>> = {
  async tarball({ folder }) {
    await developer('npm', ['pack', '--pack-destination', folder], { cwd: projectRoot })
    return join(folder, `${manifest.name}-${manifest.version}.tgz`)
  },
  // npm clones it, so this tests the last commit and not the working tree.
  'git URL': async () => `git+${pathToFileURL(projectRoot).href}`,
}

for (const [name, source] of Object.entries(sources)) {
  test(`an install from the ${name} runs the demo and opens the console`, async ({ sandbox }) => {
    const prefix = join(sandbox.folder, 'installed')
    // npm cannot install from git globally; see scripts/prepare.mjs.
    const global = name === 'tarball'
    const root = join(prefix, global ? 'lib/node_modules' : 'node_modules', manifest.name)
    const command = join(prefix, global ? 'bin/downbeat' : 'node_modules/.bin/downbeat')
    mkdirSync(prefix)
    writeFileSync(join(prefix, 'package.json'), '{}')
    const where = global ? ['--global', '--prefix', prefix] : []
    await developer('npm', [...INSTALL, ...where, await source(sandbox)], { cwd: prefix })
    expect(resourcesIn(root)).toEqual(resourcesIn())

    // With an empty home and no hint, the command has to fetch its own Electron.
    const env = {
      ...sandbox.env,
      ...networkEnv,
      DOWNBEAT_DEMO_PACE: '0',
      ELECTRON_OVERRIDE_DIST_PATH: undefined,
    }
    const downbeat = (...args: string[]) =>
      execa(command, args, { env, extendEnv: false, cwd: sandbox.folder })

    expect((await downbeat('--version')).stdout).toBe(manifest.version)
    const demo = await downbeat('demo', '--headless', '--json')
    expect(JSON.parse(demo.stdout)).toMatchObject({ status: 'done' })

    const opened = downbeat()
    await expect.poll(() => existsSync(join(sandbox.home, 'downbeat.db'))).toBe(true)
    await expect.poll(() => existsSync(join(sandbox.home, 'window/Code Cache'))).toBe(true)
    opened.kill('SIGTERM')
    await opened.catch((error) => expect(error.exitCode).toBe(0))
    expect(existsSync(join(sandbox.home, 'window/window.json')), 'a window has closed').toBe(true)

    const { page } = await sandbox.launch({ root })
    await expect(page.getByRole('button', { name: 'New run' }).first()).toBeVisible()
  })

  test(`the library from the ${name} imports and type-checks in another project`, async ({
    sandbox,
  }) => {
    const project = join(sandbox.folder, 'project')
    cpSync(join(import.meta.dirname, 'fixtures/consumer'), project, { recursive: true })
    const inProject = developer({ cwd: project })
    const own = ['zod', 'typescript', '@types/node'].map(
      (tool) => `${tool}@${manifest.devDependencies[tool]}`,
    )
    await inProject('npm', [...INSTALL, await source(sandbox), ...own])

    await inProject('npx', ['--no', '--', 'tsc'])
    // The library needs Node 22, which the developer's may not be; this test's own is.
    const { stdout } = await execa(process.execPath, ['main.ts'], { cwd: project })
    expect(JSON.parse(stdout)).toEqual({
      greeting: 'Hello, Downbeat',
      entryPoints: 4,
      sharesZod: true,
      loadsElectron: false,
    })
  })
}
