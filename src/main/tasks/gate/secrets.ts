import { posix } from 'node:path'

const NAMES = [
  /^\.env(\..+)?$/,
  /^id_(rsa|dsa|ecdsa|ed25519)$/,
  /^(\.netrc|\.pgpass|\.git-credentials)$/,
  /\.(p12|pfx|jks|keystore)$/,
]
const TEMPLATE = /\.(example|sample|template|dist|defaults)$/

const CONTENTS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\[rn])+([A-Za-z0-9+/]{40}|Proc-Type)/,
  // Amazon's documentation ends its keys in EXAMPLE.
  /\bAKIA(?![A-Z2-7]{9}EXAMPLE)[A-Z2-7]{16}\b/,
  /\b(gh[pousr]_|npm_)[A-Za-z0-9]{36}\b/,
  /\b(github_pat_|sk-ant-|sk-proj-)[\w-]{60}/,
  /\b[rs]k_live_[A-Za-z0-9]{24}/,
  /\bxox[abp]-\d{10,13}-[\w-]{20}/,
]

/** Only shapes that are seldom anything else: each false alarm costs a repair. */
export function looksSecret(path: string, text: string): boolean {
  const name = posix.basename(path).toLowerCase()
  const byName = !TEMPLATE.test(name) && NAMES.some((pattern) => pattern.test(name))
  return byName || CONTENTS.some((pattern) => pattern.test(text))
}
