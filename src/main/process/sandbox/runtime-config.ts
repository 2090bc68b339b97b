import type { SandboxPolicy } from './policy.ts'

interface RuntimeConfig {
  filesystem: Record<'allowWrite' | 'denyWrite' | 'denyRead', string[]>
  network: { allowedDomains: string[]; deniedDomains: string[]; allowLocalBinding: boolean }
}

/** The policy as `@anthropic-ai/sandbox-runtime` takes it, and Claude, which is built on that. */
export const runtimeConfig = ({
  write,
  readOnly,
  hidden,
  hosts,
}: SandboxPolicy): RuntimeConfig => ({
  filesystem: { allowWrite: write, denyWrite: readOnly, denyRead: hidden },
  // Without the last, no test could listen on macOS.
  network: { allowedDomains: hosts, deniedDomains: [], allowLocalBinding: true },
})
