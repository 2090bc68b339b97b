export declare function hasDisplay(): boolean
/**
 * Opens the console, or brings forward the one that is open on this data folder.
 * @param {{ demo?: boolean }} [options]
 * @returns {Promise<number>} Electron's exit code, once it has quit.
 */
export declare function openConsole({ demo }?: { demo?: boolean }): Promise<number>
