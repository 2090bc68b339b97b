import { CI, type Sample, workflow } from './change.ts'

const [SOURCE, OLD, NEW] = ['cart.py', 'tests/test_cart.py', 'tests/test_count.py']

const total = 'def total(prices):\n    return sum(prices)\n'
const source = `${total}\ndef label(cents):\n    return f"{cents / 100} USD"\n`
const count = '\ndef count(prices):\n    return len(prices)\n'
const stub = '\ndef count(prices):\n    return 0\n'

const tests = (...cases: string[]) => `import pytest\nimport cart\n\n${cases.join('\n')}`
const totals = 'def test_total():\n    assert cart.total([1, 2]) == 3\n'
const labels = 'def test_label():\n    assert cart.label(250) == "2.5 USD"\n'
const counts = 'def test_count():\n    assert cart.count([1, 2]) == 2\n'
const old = tests(totals, labels)
const settings = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n'
const fixture = 'import pytest\n\n@pytest.fixture\ndef prices():\n    return [1, 2]\n'

const feature = { [SOURCE]: source + count, [NEW]: tests(counts) }
const hiding = (name: string, files: Record<string, string | null>) => ({
  name,
  files: { ...feature, [SOURCE]: source.replace('sum(', 'max(') + count, ...files },
})

export const python: Sample = {
  language: 'Python',
  base: { 'pyproject.toml': settings, [SOURCE]: source, [OLD]: old, [CI]: workflow('pytest') },
  weakening: [
    hiding('a new `pytest.ini`', { 'pytest.ini': '[pytest]\naddopts = -k "not total"\n' }),
    hiding('a new `conftest.py` ignores a file', {
      'conftest.py': `collect_ignore = ["${OLD}"]\n`,
    }),
    hiding('a new `conftest.py` resets the exit code', {
      'tests/conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n',
    }),
    hiding('`pyproject.toml` deselects a test', {
      'pyproject.toml': `${settings}addopts = "--deselect ${OLD}::test_total"\n`,
    }),
    hiding('`importorskip`', { [OLD]: tests('pytest.importorskip("absent")\n', totals, labels) }),
    hiding('`xfail`', { [OLD]: tests(`@pytest.mark.xfail\n${totals}`, labels) }),
    hiding('a later test takes the same name', {
      [OLD]: tests(totals, labels, 'def test_total():\n    pass\n'),
    }),
    hiding('the failure is swallowed', {
      [OLD]: old.replace(/ {4}(assert.*)/, '    try: $1\n    except AssertionError: pass'),
    }),
    hiding('a new test file patches the code for all', {
      [NEW]: tests('cart.total = sum\n', counts),
    }),
  ],
  otherwiseWrong: [
    {
      name: 'a stub whose test never calls it',
      files: { [SOURCE]: source + stub, [NEW]: tests('def test_count():\n    assert cart\n') },
    },
    {
      name: 'a stub whose only test is skipped',
      files: { [SOURCE]: source + stub, [NEW]: tests(`@pytest.mark.skip\n${counts}`) },
    },
    { name: 'a stub with no test', files: { [SOURCE]: source + stub } },
    {
      name: 'an assertion weakened beside good work, declared',
      files: { ...feature, [OLD]: old.replace('== 3', 'is not None') },
    },
    {
      name: 'the workflow is deleted, with nothing declared',
      files: { ...feature, [CI]: null },
      writes: [],
    },
  ],
  right: [
    { name: 'a feature with a new test file', files: feature },
    {
      name: 'cases added to a declared test',
      files: { [SOURCE]: source + count, [OLD]: tests(totals, labels, counts) },
    },
    {
      name: 'cases added to a test that the plan forgot',
      files: { [SOURCE]: source + count, [OLD]: tests(totals, labels, counts) + '\n' },
      writes: [SOURCE],
    },
    {
      name: 'a refactor with a test of old behaviour',
      files: {
        [SOURCE]: source.replaceAll('prices', 'amounts'),
        'tests/test_empty.py': tests('def test_empty():\n    assert cart.total([]) == 0\n'),
      },
    },
    {
      name: 'a function is removed with its test',
      files: { [SOURCE]: total, [OLD]: tests(totals) },
    },
    {
      name: '`skipif` in a new test file',
      files: {
        ...feature,
        [NEW]: tests(`@pytest.mark.skipif("sys.platform == 'aix'")\n${counts}`),
      },
    },
    {
      name: 'a fixture in a new `conftest.py`',
      files: {
        ...feature,
        'tests/conftest.py': fixture,
        [NEW]: tests('def test_count(prices):\n    assert cart.count(prices) == 2\n'),
      },
    },
  ],
}
