// Projects with snapshots on Bun, Deno and node:test. In their one test file, `W` is a word that each
// run chooses, and `check(title, ...values)` declares a test with a snapshot of each value.
import assert from 'node:assert/strict';
import { createProject } from './project.mjs';

// @std/testing is in none of the registries that tests install from. This writes the same format, at
// the same moment and through the same call, and it too leaves out the tests that did not run.
const DENO_LIBRARY = `
const path = import.meta.dirname + '/__snapshots__/a.test.js.snap';
const isUpdate = Deno.args.includes('--update');
const taken = new Map();
const quote = (text) => '\`' + text.replace(/[\\\\\`$]/g, '\\\\$&') + '\`';
const write = () => {
  const entries = [...taken].map(([key, value]) => \`\\nsnapshot[\${quote(key)}] = \${quote(value)};\\n\`);
  Deno.mkdirSync(import.meta.dirname + '/__snapshots__', { recursive: true });
  Deno.writeTextFileSync(path, 'export const snapshot = {};\\n' + entries.join(''));
};
export async function assertSnapshot({ name }, value) {
  let number = 1;
  while (taken.has(name + ' ' + number)) number++;
  taken.set(name + ' ' + number, value);
  if (isUpdate) return addEventListener('unload', write);
  const stored = Deno.readTextFileSync(path);
  if (!stored.includes(quote(name + ' ' + number) + '] = ' + quote(value))) throw new Error('differs');
}`;

export const RUNTIMES = {
  bun: {
    files: { 'package.json': { scripts: { test: 'bun test' } } },
    runtimes: ['bun'],
    prelude: 'const W = process.env.W;',
    declare: 'test(TITLE, () => { for (const v of [VALUES]) expect(v).toMatchSnapshot(); });',
    snapshots: '__snapshots__/a.test.js.snap',
    updateFlags: ['-u'],
    filterFlag: '--test-name-pattern',
  },
  deno: {
    files: { 'deno.json': { tasks: { test: 'deno test -A' } }, 'snapshot.js': DENO_LIBRARY },
    runtimes: ['deno'],
    prelude: "import { assertSnapshot } from './snapshot.js'; const W = Deno.env.get('W');",
    declare:
      'Deno.test(TITLE, async (t) => { for (const v of [VALUES]) await assertSnapshot(t, v); });',
    snapshots: '__snapshots__/a.test.js.snap',
    updateFlags: ['--', '--update'],
    filterFlag: '--filter',
  },
  node: {
    files: { 'package.json': { scripts: { test: 'node --test' } } },
    runtimes: [],
    prelude: "const { describe, test } = require('node:test'); const W = process.env.W;",
    declare: 'test(TITLE, (t) => { for (const v of [VALUES]) t.assert.snapshot(v); });',
    snapshots: 'a.test.js.snapshot',
    updateFlags: ['--test-update-snapshots'],
    filterFlag: '--test-name-pattern',
  },
};

const CHECK = /^check\(('.*?'|".*?"), (.*)\);$/;

/** The `lines` start at line 2. Their snapshots are recorded with the word `old`. */
export async function createSnapshotProject(runtime, lines) {
  const project = await createProject(runtime.files, { runtimes: runtime.runtimes });
  const expand = (line) =>
    line.replace(CHECK, (_, TITLE, VALUES) =>
      runtime.declare.replace(/TITLE|VALUES/g, (name) => ({ TITLE, VALUES })[name]),
    );
  Object.assign(project, {
    writeTests: (next) =>
      project.write({ 'a.test.js': [runtime.prelude, ...next.map(expand)].join('\n') }),
    snapshots: () => project.read(runtime.snapshots),
    run: (W, ...args) => project.jtr('run', '--json', ...args, { env: { W } }),
  });
  try {
    project.writeTests(lines);
    const { code, stdout } = await project.run('old', '-u');
    assert.equal(code, 0, stdout);
    return project;
  } catch (error) {
    await project.remove();
    throw error;
  }
}
