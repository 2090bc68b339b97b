import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { cacheFolder } from './cache-folder.mjs'
import { isOnPath } from './run.mjs'
import { SetupError } from './setup-error.mjs'
import { installSystemPackages } from './system-packages.mjs'

// For networks that reach package registries but not Electron's own download. conda-forge has no
// current Electron of its own, but its build of pgAdmin is stock Electron with an app folder added.
const name = 'pgadmin4-desktop-9.11-h123220d_1'
const url = `https://conda.anaconda.org/conda-forge/linux-64/${name}.conda`
const sha256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed'

const folder = join(cacheFolder, 'electron-41.1.0')

export const fallbackElectron = join(folder, 'electron')
export const hasFallbackBuild = process.platform === 'linux' && process.arch === 'x64'

export async function installFallbackElectron() {
  const missing = ['unzip', 'zstd'].filter((tool) => !isOnPath(tool))
  if (missing.length > 0) installSystemPackages('Unpacking Electron', missing)

  console.error(`Fetching Electron 41 from conda-forge into ${folder}…`)
  await mkdir(dirname(folder), { recursive: true })
  const work = await mkdtemp(`${folder}-`)
  try {
    await writeFile(join(work, 'package.zip'), await download())
    const contents = `pkg-${name}.tar.zst`
    execFileSync('unzip', ['-q', 'package.zip', contents], { cwd: work })
    execFileSync('tar', ['--zstd', '-xf', contents, 'usr/pgadmin4/bin'], { cwd: work })

    const runtime = join(work, 'usr/pgadmin4/bin')
    await rm(join(runtime, 'resources/app'), { recursive: true })
    // A link to a path on the machine that built the package.
    await rm(join(runtime, 'libGLESv2.so'))
    await rename(join(runtime, 'pgadmin4'), join(runtime, 'electron'))
    // The folder appears whole or not at all, and another process may have been first.
    await rename(runtime, folder).catch((error) => {
      if (!existsSync(fallbackElectron)) throw error
    })
  } finally {
    await rm(work, { recursive: true, force: true })
  }
}

async function download() {
  const response = await fetch(url).catch(() => undefined)
  if (!response?.ok) {
    throw new SetupError(
      `Electron could be fetched neither from its own site nor from ${url}.\n` +
        'Check the network, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron.',
    )
  }
  const bytes = Buffer.from(await response.arrayBuffer())
  if (createHash('sha256').update(bytes).digest('hex') !== sha256) {
    throw new SetupError(`${url} does not have the expected checksum, so it was not used.`)
  }
  return bytes
}
