export declare const fallbackElectron: string
export declare const hasFallbackBuild: boolean
export declare function installFallbackElectron(): Promise<void>
