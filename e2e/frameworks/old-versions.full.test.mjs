// Versions that projects still have, and whose interfaces differ from today's; and borp.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { named } from '../lib/node-project.mjs';
import { eventsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const SUITE = `describe('cart', () => {
  it('adds', () => {});
  it('breaks', () => { throw new Error('broken'); });
  it.skip('waits', () => {});
});
`;

const VITEST_SUITE = `import { writeFileSync } from 'node:fs';
import { afterEach, beforeAll, describe, it } from 'vitest';
import { half } from './half.js';
it('twin', () => writeFileSync('first', ''));
it('twin', () => half(2));
describe('before', () => {
  beforeAll(() => { writeFileSync('hook', ''); throw new Error('early'); });
  it('never starts', () => {});
});
describe('after', () => {
  afterEach(async () => { await new Promise((r) => setTimeout(r, 50)); throw new Error('late'); });
  it('seems to pass', () => {});
});
let attempts = 0;
it('retries', () => { if (++attempts < 2) throw new Error('once'); }, { retry: 1 });
it('skips itself', (context) => context.skip());
it.todo('is planned');
`;

describe('old versions', sideBySide, () => {
  for (const script of ['jest --env=node', 'mocha']) {
    test(`${script} runs`, async () => {
      const files = {
        'package.json': { scripts: { test: script } },
        'test/a.test.js': SUITE,
        'test/b.test.js': "throw new Error('no load');\nit('is lost', () => {});\n",
      };
      await using project = await createProject(files, { toolkit: 'oldest' });
      assert.deepEqual(statusesOf(await project.jtr('run', '--json')), {
        'cart > adds': 'passed',
        'cart > breaks': 'failed',
        'cart > waits': 'skipped',
        'is lost': 'errored',
      });
      const one = await project.jtr('run', '--json', 'test/a.test.js:2');
      assert.deepEqual([one.code, statusesOf(one)], [0, { 'cart > adds': 'passed' }]);
    });
  }

  for (const toolkit of ['older', 'oldest']) {
    test(`the ${toolkit} Vitest checks types after its other tests`, async () => {
      const checker = join(await toolkitModules('transformers'), '.bin/tsc');
      const files = {
        'package.json': {
          type: 'module',
          scripts: { test: 'vitest --run && vitest --run --typecheck.only' },
        },
        'vitest.config.js': `export default ${JSON.stringify({ test: { typecheck: { checker } } })};`,
        'tsconfig.json': {
          compilerOptions: { module: 'preserve', skipLibCheck: true, lib: ['es5'], types: [] },
        },
        'a.test.js': "import { it } from 'vitest';\nit('runs', () => {});\n",
        'globals.d.ts': 'declare const test: any;\n',
        'a.test-d.ts':
          "test('fits', () => { 1 satisfies number; });\ntest.skip('waits', () => {});\n",
      };
      await using project = await createProject(files, { toolkit });
      const good = await project.jtr('run', '--json');
      assert.deepEqual(
        [good.code, statusesOf(good)],
        [0, { runs: 'passed', fits: 'passed', waits: 'skipped' }],
      );
      project.write({ 'a.test-d.ts': "test('clashes', () => {\n  const a: string = 1;\n});\n" });
      const bad = await project.jtr('run', '--json', 'a.test-d.ts');
      assert.deepEqual([bad.code, statusesOf(bad)], [1, { clashes: 'failed' }]);
    });

    test(`the ${toolkit} Vitest runs, selects and measures`, async () => {
      const files = {
        'package.json': { type: 'module', scripts: { test: 'vitest' } },
        'half.js': 'export const half = (n) => n / 2;\n',
        'a.test.js': VITEST_SUITE,
        'b.test.js': "import { it } from 'vitest';\nthrow 1;\nit('is lost', () => {});\n",
      };
      await using project = await createProject(files, { toolkit });
      const one = await project.jtr('run', '--coverage', 'a.test.js:5');
      assert.equal(one.code, 0, one.stdout);
      assert.match(one.stdout, /half\.js .* 100%/);
      for (const name of ['first', 'hook']) assert.throws(() => project.read(name), /ENOENT/);

      const { stdout: line } = await project.jtr('run', '--dry-run', 'a.test.js:15');
      assert.match(
        (await project.shell(line, { env: { NO_COLOR: '1' } })).stdout,
        /Tests +1 passed/,
      );

      const all = await project.jtr('run', '--json');
      assert.deepEqual(statusesOf(all), {
        twin: 'passed',
        'before > never starts': 'errored',
        'after > seems to pass': 'failed',
        retries: 'passed',
        'skips itself': 'skipped',
        'is planned': 'todo',
        'is lost': 'errored',
      });
      assert.equal(resultOf(all, 'retries').flaky, true);
    });
  }

  test("borp's patterns decide the files", async () => {
    const files = {
      'package.json': { scripts: { test: "borp -C --ignore 'slow/**'" } },
      'a.test.js': named('a'),
      'slow/b.test.js': named('b'),
      'test/helper.js': named('helper'),
      'checks/c.js': named('c'),
    };
    await using project = await createProject(files, { toolkit: 'older' });
    for (const [config, file] of [
      [{}, 'a.test.js'],
      [{ '.borp.yaml': "files: ['checks/*.js']\n" }, 'checks/c.js'],
    ]) {
      project.write(config);
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, eventsOf(run, 'result').map((r) => r.file)], [0, [file]]);
      assert.match((await project.jtr('list', '--verify')).stdout, /agrees on 1 file\n$/);
    }
  });
});
