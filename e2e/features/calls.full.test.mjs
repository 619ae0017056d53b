// jtr reads V8's counters after each test, which resets them. The report must not show that.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

// Each test takes other branches, and V8 joins other blocks for each.
const SOURCE = `exports.grade = function (a, b) {
  if (a) return 1;
  let sum = 2;
  if (b) {
    for (const n of b) if (n > 1) sum += n; else if (n < 0) { sum--; } else continue;
  }
  try {
    if (sum > 9) throw new Error('large');
  } catch {
    return 0;
  }
  return sum > 3 ? (a ?? 4) : b?.length || 5;
};
exports.hot = (n) => n + 1;
exports.idle = () => {
  return 1;
};
`;
const TESTS = `
it('early', () => { m.grade(1); });
it('plain', () => { m.grade(0); });
it('loops', () => { m.grade(0, [2, 0]); });
it('throws', () => { m.grade(0, [20]); });
const spin = (times) => { for (let n = 0; n < times; n++) m.hot(n); };
it('heats', () => { spin(3e6); });
it('stays hot', () => { spin(3e6); });
it('once more', () => { spin(1); });`;
const REQUIRE = "const m = require('./m.js');";

/** The hits of each line, and the numbers of branches and functions. */
function measured(lcov) {
  const record = lcov.split('end_of_record').find((text) => /^SF:(.*\/)?m\.js$/m.test(text));
  return record.match(/^(DA|BRF|BRH|FNF|FNH):.*/gm).sort();
}

describe("the report is the framework's own, and optimized code is seen", sideBySide, () => {
  const nodeTest = `${REQUIRE} const { it } = require('node:test');`;
  const byNode =
    '--experimental-test-coverage --test-reporter=lcov --test-reporter-destination=coverage/lcov.info';
  for (const [name, script, flags, head, options] of [
    ['Jest', 'jest --coverageProvider=v8', '--coverage', REQUIRE, { toolkit: 'current' }],
    [
      'Vitest 3',
      'vitest run --globals',
      '--coverage.enabled --coverage.reporter=lcov',
      "import m from './m.js';",
      { toolkit: 'previous' },
    ],
    ['Mocha', 'c8 -r lcov mocha a.test.js', '', REQUIRE, { toolkit: 'previous', node: 20 }],
    ['node:test', 'node --test', byNode, nodeTest, {}],
  ]) {
    test(name, async () => {
      await using project = await createProject(
        {
          'package.json': { scripts: { test: script } },
          'm.js': SOURCE,
          'a.test.js': head + TESTS,
          'coverage/lcov.info': '',
        },
        options,
      );
      assert.equal((await project.shell(`npm test -- ${flags}`)).code, 0);
      const run = await project.jtr('run', '--json', '--coverage', '--lcov', 'jtr.info');
      assert.deepEqual([run.code, eventsOf(run, 'notice')], [0, []]);
      assert.deepEqual(
        measured(project.read('jtr.info')),
        measured(project.read('coverage/lcov.info')),
      );
      const related = await project.jtr('run', '--json', '--related', 'm.js:14');
      assert.deepEqual(Object.keys(statusesOf(related)), ['heats', 'stays hot', 'once more']);
    });
  }
});

describe('the calls of a test', sideBySide, () => {
  const steps = { 'm.js': 'exports.first = () => 1;\nexports.second = () => 2;\n' };
  const retried = `it('retried', () => { if (tries++ === 0) throw new Error(m.first()); m.second(); });
it('other', () => {});`;
  for (const [name, script, head] of [
    ['Jest', 'jest', `${REQUIRE} jest.retryTimes(1);`],
    ['Vitest', 'vitest run --globals --retry=1', "import m from './m.js';"],
    ['Mocha', 'mocha --retries 1 a.test.js', REQUIRE],
  ]) {
    test(`add up over its retries in ${name}`, async () => {
      await using project = await createProject(
        {
          ...steps,
          'package.json': { scripts: { test: script } },
          'a.test.js': `${head} let tries = 0;\n${retried}`,
        },
        { toolkit: 'current' },
      );
      await project.jtr('run', '--coverage');
      for (const line of ['m.js:1', 'm.js:2']) {
        const { stdout } = await project.jtr('list', '--related', line);
        assert.deepEqual(stdout.match(/retried|other/g), ['retried']);
      }
    });
  }

  test('are not told apart in a file that starts a thread', async () => {
    await using project = await createProject({
      ...steps,
      'package.json': { scripts: { test: 'node --test' } },
      'a.test.js': `${REQUIRE} const { it } = require('node:test');
const { Worker } = require('node:worker_threads');
it('here', () => { m.first(); });
it('there', (_, done) => { new Worker("require('./m.js').first()", { eval: true }).on('exit', done); });`,
    });
    await project.jtr('run', '--coverage');
    const related = await project.jtr('run', '--json', '--related', 'm.js:1');
    assert.deepEqual(statusesOf(related), { here: 'passed', there: 'passed' });
  });
});

describe('functions are placed in the TypeScript that ts-jest compiled', sideBySide, () => {
  for (const provider of ['babel', 'v8']) {
    test(provider, async () => {
      const transform = { '\\.ts$': ['ts-jest', { diagnostics: false }] };
      await using project = await createProject(
        {
          'package.json': {
            scripts: { test: 'jest' },
            jest: { transform, coverageProvider: provider },
          },
          'tsconfig.json': { compilerOptions: { isolatedModules: true, target: 'es2016' } },
          'm.ts': `interface Item {
  price: number;
}
export const first = async (item: Item) => item.price;
export class Cart {
  second(item: Item): number {
    return item.price;
  }
}
`,
          'a.test.ts': `import { Cart, first } from './m';
it('awaits', async () => { await first({ price: 1 }); });
it('constructs', () => { new Cart().second({ price: 1 }); });`,
        },
        { toolkit: 'transformers' },
      );
      assert.equal((await project.jtr('run', '--coverage')).code, 0);
      for (const [line, title] of Object.entries({ 'm.ts:4': 'awaits', 'm.ts:7': 'constructs' })) {
        const { stdout } = await project.jtr('list', '--related', line);
        assert.deepEqual(stdout.match(/awaits|constructs/g), [title]);
      }
    });
  }
});
