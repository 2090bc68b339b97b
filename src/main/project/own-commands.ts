import { existsSync, globSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readText } from '../prompts/read-text.ts'
import { parsePackageJson } from './package-json.ts'

const MANIFESTS = ['package.json', '*/package.json', '*/*/package.json']
const LOCKFILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' }
const SCRIPT_FOLDERS = ['scripts', 'script', 'bin']
const BINARY_FOLDERS = ['node_modules/.bin', '.venv/bin', '.venv/Scripts', 'vendor/bin']
const WRAPPERS = ['gradlew', 'mvnw']
const INTERPRETERS = ['node', 'sh', 'bash', 'python', 'python3']

const NAME = /^\w[\w:.-]*$/
/** Names of what reaches beyond the machine, and those that a package manager takes as its own command. */
const LEFT_OUT =
  /deploy|publish|release|^(?:i|install|add|remove|update|version|link|run|exec|dlx)$/i
/** They all go into one command line, which on Windows holds 32,767 characters. */
const MAX_CHARACTERS = 9000

/** Prefixes that run the scripts and local binaries of the worktree at `root`. `*` is any text. */
export function ownCommands(root: string): string[] {
  const has = (path: string): boolean => existsSync(join(root, path))
  const scripts = SCRIPT_FOLDERS.filter(has).flatMap((folder) => [
    `${folder}/*`,
    `./${folder}/*`,
    ...INTERPRETERS.map((interpreter) => `${interpreter} ${folder}/*`),
  ])
  const targets = readText(join(root, 'Makefile'))?.match(/^\w[\w.-]*(?= *:(?!:?=))/gm) ?? []
  const prefixes = new Set([
    ...scripts,
    ...BINARY_FOLDERS.filter(has).flatMap((folder) => [`${folder}/*`, `./${folder}/*`]),
    ...WRAPPERS.filter(has).map((wrapper) => `./${wrapper}`),
    ...usable(targets).map((target) => `make ${target}`),
    ...throughPackageManager(root),
  ])
  let length = 0
  return [...prefixes].filter((prefix) => (length += prefix.length) <= MAX_CHARACTERS)
}

const usable = (names: string[]): string[] =>
  [...new Set(names)].filter((name) => NAME.test(name) && !LEFT_OUT.test(name))

function throughPackageManager(root: string): string[] {
  const manifests = globSync(MANIFESTS, {
    cwd: root,
    exclude: (path) => basename(path) === 'node_modules',
  }).sort((a, b) => a.length - b.length)
  const scriptsOf = (paths: string[]): string[] =>
    usable(
      paths.flatMap((path) =>
        Object.keys(parsePackageJson(readText(join(root, path)) ?? '').scripts),
      ),
    )
  const binaries = usable(
    manifests
      .map((path) => join(root, dirname(path), 'node_modules/.bin'))
      .flatMap((folder) => (existsSync(folder) ? readdirSync(folder) : []))
      .filter((name) => !/\.(?:cmd|ps1)$/i.test(name)),
  )
  const manager = Object.entries(LOCKFILES).find(([, file]) => existsSync(join(root, file)))?.[0]
  const inPackage = {
    pnpm: ['pnpm -r', 'pnpm -r run', 'pnpm --filter *'],
    yarn: ['yarn workspace *'],
  }[manager ?? '']
  const each = (runners: string[], names: string[]): string[] =>
    names.flatMap((name) => runners.map((runner) => `${runner} ${name}`))
  const scripts = scriptsOf(manifests)
  return [
    ...(scripts.includes('test') ? ['npm test'] : []),
    ...each(manager ? ['npm run', `${manager} run`, manager] : ['npm run'], scripts),
    ...each(manager ? ['npx', `${manager} exec`, manager] : ['npx'], binaries),
    ...each(inPackage ?? [], scriptsOf(manifests.filter((path) => path !== 'package.json'))),
  ]
}
