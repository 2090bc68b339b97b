/** The only two IPC channels. Their messages are declared in shared/contract.ts. */
export const channels = { call: 'downbeat:call', event: 'downbeat:event' } as const
