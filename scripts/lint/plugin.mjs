import { dirname, relative, resolve, sep } from 'node:path'
import { root } from '../lib/project.mjs'
import { LAYERS } from './layers.mjs'

/**
 * `renderer`, `shared`, or a folder of src/main.
 * @param {string} file
 */
function layerOf(file) {
  const [part = '', folder = ''] = relative(resolve(root, 'src'), file).split(sep)
  return part === 'main' ? folder : part
}

/**
 * Why `file` may not import `source`, or null if it may.
 * @param {string} file
 * @param {string} source
 */
export function objection(file, source) {
  const from = layerOf(file)
  const isPage = from === 'shared' || from === 'renderer'
  if (!isPage && !Object.hasOwn(LAYERS, from)) return `Add ${from}/ to scripts/lint/layers.mjs.`
  if (source.startsWith('node:')) return isPage ? `${from}/ runs where there is no Node.` : null
  if (!source.startsWith('.') && source !== 'electron') return null
  const to = source === 'electron' ? source : layerOf(resolve(dirname(file), source))
  const allowed = [from, 'shared', ...(LAYERS[from] ?? [])]
  return allowed.includes(to) ? null : `${from} may not import ${to}; see scripts/lint/layers.mjs.`
}

const layers = {
  /** @param {{ filename: string, report(problem: { node: object, message: string }): void }} context */
  create(context) {
    /** @param {{ source: { value?: unknown } | null }} node */
    const check = ({ source }) => {
      const message = typeof source?.value === 'string' && objection(context.filename, source.value)
      if (message) context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportNamedDeclaration: check,
      ExportAllDeclaration: check,
    }
  },
}

export default { meta: { name: 'downbeat' }, rules: { layers } }
