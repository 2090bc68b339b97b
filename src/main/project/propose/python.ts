import { nothing, type Project, type Proposal } from './project.ts'

export const requirementFiles = [
  'requirements.txt',
  'requirements-dev.txt',
  'requirements-test.txt',
]

export function proposeForPython({ paths, text }: Project): Proposal {
  const tests = [...paths].filter((path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path))
  const requirements = requirementFiles.filter((file) => paths.has(file))
  const declared = ['pyproject.toml', 'setup.cfg', ...requirements].map(text).join('\n')
  const usesPytest =
    /\bpytest\b/.test(declared) ||
    ['pytest.ini', 'conftest.py', 'tests/conftest.py'].some((file) => paths.has(file))
  const folder = ['tests', 'test'].find((name) => tests.some((path) => path.startsWith(`${name}/`)))
  // Discovery from the root finds only packages, and would pass with no tests at all.
  const start = folder !== undefined && !paths.has(`${folder}/__init__.py`) ? ` -s ${folder}` : ''
  // A threshold for coverage would fail any run of a few files.
  const coverage = /--cov\b/.test(declared + text('pytest.ini')) ? ' --no-cov' : ''
  const usesRuff =
    (/\bruff\b/.test(declared) || paths.has('ruff.toml') || paths.has('.ruff.toml')) &&
    !/\bblack\b/.test(declared)
  // Ruff is often installed for the whole machine, and only configured by the project.
  const hasOwnRuff = /(^|["'])ruff\b/m.test(declared)
  const using = (interpreter: string, setup: string[]): Proposal => ({
    setup,
    ...(usesPytest && { testCommand: `${interpreter} -m pytest${coverage} {files}` }),
    ...(usesRuff && { format: hasOwnRuff ? `${interpreter} -m ruff format` : 'ruff format' }),
    checks:
      tests.length === 0
        ? []
        : [`${interpreter} -m ${usesPytest ? 'pytest' : `unittest discover${start}`}`],
  })

  if (paths.has('uv.lock')) return using('uv run python', ['uv sync --frozen --all-extras'])
  if (paths.has('poetry.lock'))
    return using('poetry run python', ['poetry install --no-interaction'])
  const [system, own] =
    process.platform === 'win32'
      ? ['python', '.venv\\Scripts\\python']
      : ['python3', '.venv/bin/python']
  const installable =
    paths.has('setup.py') || /^\[(project|build-system)\]/m.test(text('pyproject.toml'))
  const wanted = [...requirements.map((file) => `-r ${file}`), ...(installable ? ['-e .'] : [])]
  if (wanted.length === 0)
    return paths.has('pyproject.toml') ||
      folder !== undefined ||
      tests.some((path) => !path.includes('/'))
      ? using(system, [])
      : nothing
  // Each worktree has an environment of its own, so that nothing is installed into the user's.
  const install = [own, '-m pip install', ...wanted, ...(usesPytest ? ['pytest'] : [])].join(' ')
  return using(own, [`${system} -m venv .venv`, install])
}
