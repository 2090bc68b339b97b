import { homedir } from 'node:os'
import { join } from 'node:path'

/** For programs that are fetched once, and outlive a checkout. */
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'downbeat')
