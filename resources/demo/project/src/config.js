export const SETTINGS = {
  port: { variable: 'STOCKROOM_PORT', fallback: 4600 },
}

export function readConfig(env = {}) {
  const entries = Object.entries(SETTINGS).map(([name, { variable, fallback }]) => {
    const value = Number(env[variable] ?? fallback)
    if (!Number.isInteger(value) || value < 1) {
      throw new Error(`${variable} must be a whole number above zero.`)
    }
    return [name, value]
  })
  return Object.fromEntries(entries)
}
