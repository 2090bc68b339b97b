export declare const isRoot: () => boolean
/**
 * Installs Debian packages when running as root. Anyone else is given the command: we never call sudo.
 * @param {string} purpose Completes "… needs system packages".
 * @param {string[]} packages
 */
export declare function installSystemPackages(purpose: string, packages: string[]): void
/** @param {string} electron The executable, which needs these even to run as Node. */
export declare function ensureElectronLibraries(electron: string): void
