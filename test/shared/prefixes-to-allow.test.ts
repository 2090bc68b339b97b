import { expect, it } from 'vitest'
import { prefixesToAllow } from '../../src/shared/prefixes-to-allow.ts'

it.each([
  ['pnpm add -D zod 2>&1 | tail -5', ['pnpm add']],
  ['cd packages/api && npm run db:seed -- --fresh', ['npm run db:seed']],
  ['npx prisma generate && pnpm exec tsc -b', ['npx prisma', 'pnpm exec tsc']],
  ['python -m pip install rich', ['python -m pip install']],
  ['node -e "a();\nb()"', ['node -e']],
  ["python3 - <<'END'\nrm -rf x\nEND", ['python3 -']],
  ['CI=1 cargo add serde', ['CI=1 cargo add']],
  ['terraform plan -out x', ['terraform plan']],
  ['pytest tests/a.py', ['pytest']],
  ['git -C .. push', ['git -C .. push']],
  ['rm -rf ../cache', ['rm -rf ../cache']],
  ['sudo apt-get install jq', ['sudo apt-get install jq']],
  ['cat ../notes', ['cat ../notes']],
  ['(cd web && yarn add x)', ['yarn add', '(cd web && yarn add x)']],
  ['echo $(whoami)', ['echo $(whoami)']],
  ['for f in a b\ndo rm $f\ndone', ['for f in a b']],
  ['host:example.com', ['host:example.com']],
  ["write:/opt/my cache/it's", ["write:/opt/my cache/it's"]],
  ['write:/opt/my cache dir', ['write:/opt/my cache dir']],
])('offers for %j the prefixes %j', (line, prefixes) => {
  expect(prefixesToAllow([line, line])).toEqual(prefixes)
})
