import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { sideBySide } from '../lib/project.mjs';

const [node, mocha] = everyFramework;

async function diagnose(project, ...args) {
  const { lines, code } = await project.jtr('diagnose', '--json', ...args);
  const [{ finding, others, ...rest }] = lines;
  return { finding, others: others.map(({ file, titles }) => titles?.[0] ?? file), code, ...rest };
}

/** Runs a command that a diagnosis has printed. */
const codeOf = async (project, command) => (await project.jtr(...command.split(' ').slice(1))).code;

describe('jtr diagnose', sideBySide, () => {
  for (const framework of everyFramework.filter((one) => one !== mocha)) {
    test(`names the test that a failure depends on, under ${framework.name}`, async () => {
      await using project = await createFrameworkProject(framework, {
        'a.test.js': [
          "let user; test('signs in', () => { user = 1; });",
          "test('harmless', () => {});",
          "test('starts signed out', () => { if (user) fail(); });",
        ],
      });
      const { stdout, code } = await project.jtr('diagnose', '--repeat=1', 'a.test.js:3');
      assert.match(
        stdout,
        /it is broken[\s\S]*fails after this test:\n {2}signs in {2}a.test.js:1\n/,
      );
      assert.deepEqual(
        [stdout.trim().split('\n').at(-1), code],
        ['jtr run a.test.js:1 a.test.js:3', 1],
      );
    });
  }

  test('narrows down to the fewest tests, also in other files of the process', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a.test.js': ["test('a1', () => {});", "test('a2', () => { globalThis.a = 1; });"],
      'b.test.js': ["test('b1', () => {});"],
      'c.test.js': ["test('c1', () => { globalThis.c = 1; });", "test('c2', () => {});"],
      'd.test.js': ["test('victim', () => { if (globalThis.a && globalThis.c) fail(); });"],
    });
    const { finding, others, command } = await diagnose(project, 'd.test.js:1');
    assert.deepEqual([finding, others], ['failsAfter', ['a2', 'c1']]);
    assert.equal(await codeOf(project, command), 1);
  });

  test('blames a file for what it does as it loads', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a.test.js': ["globalThis.a = 1; test('a1', () => {});", "test('a2', () => {});"],
      'b.test.js': [
        "test('fine', () => {});",
        "test('victim', () => { if (globalThis.a) fail(); });",
      ],
    });
    const { finding, others, test: victim } = await diagnose(project, '.');
    assert.deepEqual([finding, others, victim.titles], ['failsAfter', ['a.test.js'], ['victim']]);
  });

  test('tells failures alone, by chance and for want of another test', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "test('broken', () => { fail(); });",
        "let cart; test('fills', () => { cart = 1; });",
        "test('needs a cart', () => { if (!cart) fail(); });",
      ],
      'b.test.js': ["test('flaky', () => { if (ran('flaky') % 5 === 0) fail(); });"],
    });
    const broken = await diagnose(project, 'a.test.js:1');
    assert.deepEqual([broken.finding, broken.command], ['failsAlone', 'jtr run a.test.js:1']);
    const needy = await diagnose(project, 'a.test.js:3');
    assert.deepEqual([needy.finding, needy.others], ['failsWithout', ['fills']]);
    const flaky = await diagnose(project, 'b.test.js:1');
    assert.deepEqual(
      [flaky.finding, flaky.runs, flaky.failedRuns, flaky.others],
      ['flaky', 10, 2, []],
    );
  });

  test('examines a test with subtests as one test', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "let user; test('signs in', () => { user = 1; });",
        "test('outer', async (t) => {",
        "  await t.test('inner', () => { if (user) fail(); }); });",
      ],
    });
    const { finding, others } = await diagnose(project, '--repeat=1', 'a.test.js:2');
    assert.deepEqual([finding, others], ['failsAfter', ['signs in']]);
  });

  test('claims no pass for a test that it cannot pick, nor beside an error', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': ["test(String(ran('title')), () => { fail(); });"],
      'b.test.js': ["test('fine', () => {}); test.after(() => { fail(); });"],
    });
    const lost = await project.jtr('diagnose', 'a.test.js');
    assert.match(lost.stderr, /did not run when it was picked alone/);
    const outside = await project.jtr('diagnose', 'b.test.js');
    assert.match(outside.stderr, /error outside of tests:[\s\S]*it is broken/);
    assert.deepEqual([lost.code, outside.code], [2, 2]);
  });

  test('says when a test does not fail, or is not there', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': ["test('fine', () => {});", ''],
    });
    const fine = await project.jtr('diagnose', '--repeat=2', 'a.test.js:1');
    assert.match(fine.stdout, /It did not fail/);
    const missing = await project.jtr('diagnose', 'a.test.js:9');
    assert.match(missing.stderr, /No test or suite at a.test.js:9/);
    assert.deepEqual([fine.code, missing.code], [0, 2]);
  });
});
