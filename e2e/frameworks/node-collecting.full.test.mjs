// To node:test, all of a file that declares no test is a test's body, which collecting must not run.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { leafTestsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const MARK = "process.getBuiltinModule('fs').writeFileSync('ran', '');";
const declaring = (test) => `(title) => ${test}(title, () => { ${MARK} })`;
const LIBRARY = {
  'node_modules/cases/index.js': "module.exports = require('./declare.js');",
  'node_modules/cases/declare.js': `module.exports = ${declaring("require('node:test').test")};`,
};

async function collect(files, flags = '') {
  const manifest = { scripts: { test: `node ${flags} --test` } };
  await using project = await createProject({ 'package.json': manifest, ...files });
  const listing = await project.jtr('list', '--collect', '--json');
  assert.equal(listing.code, 0, listing.stderr);
  assert.ok(!existsSync(project.path('ran')));
  return leafTestsOf(listing).map(({ titles }) => titles.join());
}

describe('collecting under node:test', sideBySide, () => {
  test('runs no plain script', async () => {
    await collect({
      'lib.js': '// This needs no node:test.\nexports.n = 1;',
      'node_modules/check/index.js': "try { require('absent'); } catch {}",
      'test/bare.js': MARK,
      'test/imports.mjs': `import '../lib.js'; import 'check'; ${MARK}`,
      'test/mocks.mjs': `import { mock } from 'node:test'; ${MARK}`,
      'test/computed.js': `require('node:assert'); require(\`../\${'lib'}.js\`); ${MARK}`,
    });
  });

  test('finds the tests that a library, a helper or a computed import declares', async () => {
    const titles = await collect({
      ...LIBRARY,
      'helper.ts': "import declare from 'cases';\nexport const add = (n: string) => declare(n);",
      'test/a.js': "require('node:assert'); require('cases')('by a library');",
      'test/b.mjs': "import { add } from '../helper.ts';\nadd('by a helper');",
      'test/c.js': "require(Buffer.from('cases').toString())('by a computed import');",
    });
    assert.deepEqual(titles, ['by a library', 'by a helper', 'by a computed import']);
  });

  test('finds the tests that are declared through the globals of a preload', async () => {
    const files = {
      'globals.mjs': `import { test } from 'node:test'; globalThis.add = ${declaring('test')};`,
      'test/a.js': "add('by a global');",
    };
    assert.deepEqual(await collect(files, '--import ./globals.mjs'), ['by a global']);
  });
});
