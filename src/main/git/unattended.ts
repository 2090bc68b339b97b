import type { Environment } from '../process/environment.ts'

/** Set when Downbeat is started from a hook or an alias, these would aim git at something else. */
const inherited =
  /^(ELECTRON_RUN_AS_NODE|GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|CONFIG|CONFIG_PARAMETERS|EXTERNAL_DIFF|DIFF_OPTS|\w+_PATHSPECS|(AUTHOR|COMMITTER)_DATE))$/i

/** The given environment, made fit for a git that nobody is watching. */
export function unattended(base: Environment): Environment {
  return {
    ...Object.fromEntries(Object.entries(base).filter(([name]) => !inherited.test(name))),
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    GIT_EDITOR: ':',
    // A read must not take the index lock from under an agent or the user.
    GIT_OPTIONAL_LOCKS: '0',
    // Some failures can only be told apart by their words.
    LANGUAGE: 'en',
    // Windows looks in the working folder first, where a repository could supply a git.cmd.
    ...(process.platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' }),
  }
}
