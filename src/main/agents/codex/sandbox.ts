import type { SandboxPolicy } from '../../process/sandbox/policy.ts'

const PROFILE = 'downbeat'

/** The policy as a permission profile, which is Codex's one way to hide a file. `-s` would override it. */
export function sandboxSettings({
  write,
  readOnly,
  hidden,
  hosts,
  temp,
  env,
}: SandboxPolicy): string[] {
  const each = (keys: string[], value: string): [string, string][] =>
    keys.map((key) => [key, value])
  const filesystem = table([
    ...each([':root', ...readOnly], 'read'),
    ...each(write, 'write'),
    ...each(hidden, 'deny'),
  ])
  const network = `{enabled=true,allow_local_binding=true,domains=${table(each(hosts, 'allow'))}}`
  return [
    `default_permissions="${PROFILE}"`,
    `permissions.${PROFILE}={filesystem=${filesystem},network=${network}}`,
    // Without the proxy the hosts mean nothing, and commands share this machine's ports.
    'features.network_proxy=true',
    ...Object.entries({ ...env, TMPDIR: temp }).map(
      ([name, value]) => `shell_environment_policy.set.${name}=${JSON.stringify(value)}`,
    ),
  ]
}

const table = (entries: [string, string][]): string =>
  `{${entries.map((entry) => entry.map((text) => JSON.stringify(text)).join('=')).join(',')}}`
