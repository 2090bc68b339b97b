/** The path of an Electron that starts on this machine, fetched if there is none yet. */
export declare function ensureElectron(): Promise<string>
/**
 * The switches without which this Electron does not open a window on this machine.
 * @param {string} electron
 */
export declare function electronSwitches(electron: string): string[]
/**
 * The folder of an Electron distribution and its version.
 * @param {string} electron
 */
export declare function electronDistribution(electron: string): {
  folder: string
  version: string
}
/**
 * A command that runs Electron's own Node.
 * @param {string[]} args
 * @returns {Promise<import('./run.mjs').Command>}
 */
export declare function electronAsNode(args: string[]): Promise<import('./run.mjs').Command>
