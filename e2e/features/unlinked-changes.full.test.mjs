// Changes that break a test file which does not import what has changed.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startWatch } from '../lib/watch.mjs';

const COMMIT = 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qm start';
const check = (condition) => `() => { if (!(${condition})) throw new Error('wrong'); }`;
// Jasmine refuses two tests with one title.
let titles = 0;
const spec = (head, condition = 'true') =>
  `${head}\nit('holds ${titles++}', ${check(condition)});\n`;
const nodeSpec = (head, condition) =>
  spec(`const { it } = require('node:test'); ${head}`, condition);

const MOCHA = { script: 'mocha *.test.js', toolkit: 'current' };
const JASMINE = { script: 'jasmine --random=false *.test.js', toolkit: 'jasmine-ava' };
const BUN = { script: 'bun test ./a.test.js ./b.test.js ./c.test.js', runtimes: ['bun'] };
const VITEST = { script: 'vitest run --globals', toolkit: 'current' };
const TS_JEST = { script: 'jest --preset ts-jest', toolkit: 'transformers' };

const THROUGH_A_GLOBAL = {
  files: {
    'rate.js': 'exports.rate = 1;',
    'a.test.js': spec("globalThis.shop = require('./rate.js');"),
    'b.test.js': spec('', 'shop.rate === 1'),
    'c.test.js': spec(''),
  },
  edit: { 'rate.js': 'exports.rate = 2;' },
  picks: ['a.test.js', 'b.test.js'],
};
const TYPES = {
  'tsconfig.json': { compilerOptions: { strict: true, types: [] } },
  'it.d.ts': 'declare function it(title: string, body: () => void): void;',
  'a.test.ts': spec("import './rate';"),
  'b.test.ts': spec('export const rate: Rate = 1;'),
};

// `edit` makes b.test fail. `picks`, where given, is all that may run for it.
const CASES = {
  'an ignored env file': {
    script: 'node --env-file=.env --test',
    files: {
      '.gitignore': '.env\n',
      '.env': 'RATE=1\n',
      'b.test.js': nodeSpec('', "process.env.RATE === '1'"),
    },
    edit: { '.env': 'RATE=2\n' },
  },
  'an env file that Bun loads unasked': {
    ...BUN,
    script: 'bun test',
    files: {
      '.gitignore': '.env\n',
      '.env': 'RATE=1\n',
      'b.test.js': spec('', "process.env.RATE === '1'"),
    },
    edit: { '.env': 'RATE=2\n' },
  },
  'a module in an ignored folder': {
    script: 'node --test',
    files: {
      '.gitignore': 'local\n',
      'local/rate.js': 'exports.rate = 1;',
      'a.test.js': nodeSpec(''),
      'b.test.js': nodeSpec('', "require('./local/rate.js').rate === 1"),
    },
    edit: { 'local/rate.js': 'exports.rate = 2;' },
    picks: ['b.test.js'],
  },
  'data in an ignored folder': {
    script: 'node --test',
    files: {
      '.gitignore': 'data\n',
      'data/new/rate': '1',
      'a.test.js': nodeSpec(''),
      'b.test.js': nodeSpec('', "require('fs').readFileSync('data/new/rate') == 1"),
    },
    edit: { 'data/new/rate': '2' },
    picks: ['b.test.js'],
  },
  'a module that an installed plugin adds': {
    ...VITEST,
    packages: {
      'node_modules/vite-plugin-rate/index.js':
        "module.exports = () => ({ name: 'rate', transform: (code) => code.includes('RATE') ?" +
        " `import { rate as RATE } from '/rate.js';${code}` : undefined });",
    },
    files: {
      'vitest.config.mjs':
        "import rate from 'vite-plugin-rate'; export default { plugins: [rate()] };",
      'rate.js': 'export const rate = 1;',
      'a.test.js': spec("import './rate.js';"),
      'b.test.js': spec('', 'RATE === 1'),
    },
    edit: { 'rate.js': 'export const rate = 2;' },
  },
  'a module that a Babel plugin inlines': {
    script: 'jest',
    toolkit: 'current',
    // Jest's own cache would serve the old number to the run that proves the failure.
    proof: '--no-cache',
    packages: {
      'node_modules/babel-plugin-rate/index.js':
        'module.exports = ({ types }) => ({ visitor: { Identifier(path) { if (path.node.name === "RATE")' +
        ' path.replaceWith(types.numericLiteral(require(`${process.cwd()}/rate.js`).rate)); } } });',
    },
    files: {
      '.babelrc': { plugins: ['rate'] },
      'rate.js': 'exports.rate = 1;',
      'a.test.js': spec("require('./rate.js');"),
      'b.test.js': spec('', 'RATE === 1'),
    },
    edit: { 'rate.js': 'exports.rate = 2;' },
  },
  'a module that a preloaded package loads': {
    script: 'node --require starter --test',
    packages: {
      'node_modules/starter/index.js': 'globalThis.shop = require(`${process.cwd()}/rate.js`);',
    },
    files: {
      'rate.js': 'exports.rate = 1;',
      'a.test.js': nodeSpec("require('./rate.js');"),
      'b.test.js': nodeSpec('', 'shop.rate === 1'),
    },
    edit: { 'rate.js': 'exports.rate = 2;' },
  },
  'a block of global types that is gone': {
    ...TS_JEST,
    proof: '--no-cache',
    files: { ...TYPES, 'rate.ts': 'export {};\ndeclare global { type Rate = number }\n' },
    edit: { 'rate.ts': 'export {};\n' },
  },
  'a script that has become a module': {
    ...TS_JEST,
    proof: '--no-cache',
    files: { ...TYPES, 'rate.ts': 'type Rate = number;\n' },
    edit: { 'rate.ts': 'export type Rate = number;\n' },
  },
  'a global that another file sets, in Mocha': { ...MOCHA, ...THROUGH_A_GLOBAL },
  'a global that another file sets, in Jasmine': { ...JASMINE, ...THROUGH_A_GLOBAL },
  'a global that another file sets, in Bun': { ...BUN, ...THROUGH_A_GLOBAL },
  'a global that another file sets, in node:test without isolation': {
    script: 'node --test --test-isolation=none',
    files: {
      'rate.js': 'exports.rate = 1;',
      'a.test.js': nodeSpec("globalThis.shop = require('./rate.js');"),
      'b.test.js': nodeSpec('', 'shop.rate === 1'),
    },
    edit: THROUGH_A_GLOBAL.edit,
  },
  "a global that another file sets, in Vitest's single fork": {
    script: 'vitest run --globals',
    toolkit: 'previous',
    files: {
      'vitest.config.mjs':
        'class Plain { shard = (files) => files; sort = (files) => files.sort((a, b) => a.moduleId.localeCompare(b.moduleId)); }\n' +
        'export default { test: { poolOptions: { forks: { singleFork: true } }, sequence: { sequencer: Plain } } };',
      ...THROUGH_A_GLOBAL.files,
    },
    edit: THROUGH_A_GLOBAL.edit,
  },
  "a global that another file begins to set with a helper's function": {
    ...MOCHA,
    files: {
      'test/helper.js': 'exports.logIn = () => { global.user = 1; };',
      '0.test.js': spec("require('./test/helper.js');"),
      'a.test.js': spec("require('./test/helper.js');"),
      'b.test.js': spec("require('./test/helper.js');", '!global.user'),
      'c.test.js': spec(''),
    },
    edit: { 'a.test.js': spec("require('./test/helper.js').logIn();") },
    picks: ['0.test.js', 'a.test.js', 'b.test.js'],
  },
  'a global that another file no longer sets': {
    ...MOCHA,
    ...THROUGH_A_GLOBAL,
    edit: { 'a.test.js': spec('') },
  },
  'a global whose file is gone': {
    ...MOCHA,
    ...THROUGH_A_GLOBAL,
    edit: { 'a.test.js': undefined },
    picks: ['b.test.js'],
  },
  'a helper that another file no longer imports': {
    ...MOCHA,
    files: {
      ...THROUGH_A_GLOBAL.files,
      'helper.js': 'global.shop = { rate: 1 };',
      'a.test.js': spec("require('./helper.js');"),
    },
    edit: { 'a.test.js': spec('') },
    picks: ['a.test.js', 'b.test.js'],
  },
  'a variable that another file no longer puts back': {
    ...MOCHA,
    files: {
      'a.test.js':
        "describe('a', () => { after(() => { delete process.env.MODE; }); it('sets', () => { process.env.MODE = 'x'; }); });",
      'b.test.js': `describe('b', () => { ${spec('', '!process.env.MODE')} });`,
      'c.test.js': spec(''),
    },
    edit: {
      'a.test.js': "describe('a', () => { it('sets', () => { process.env.MODE = 'x'; }); });",
    },
    picks: ['a.test.js', 'b.test.js'],
  },
  'a use of a variable that another file leaves': {
    ...MOCHA,
    files: {
      'a.test.js': spec("process.env.MODE = 'x';"),
      'b.test.js': spec(''),
      'c.test.js': spec(''),
    },
    edit: { 'b.test.js': spec('', '!process.env.MODE') },
    picks: ['a.test.js', 'b.test.js'],
  },
  'a member of a module that another file overwrites': {
    ...MOCHA,
    files: {
      'shop.js': 'exports.rate = 1;',
      'a.test.js': spec("const shop = require('./shop.js');"),
      'b.test.js': spec('', "require('./shop.js').rate === 1"),
      'c.test.js': spec('const other = { rate: 1 };'),
    },
    edit: { 'a.test.js': spec("const shop = require('./shop.js'); shop.rate = 2;") },
    picks: ['a.test.js', 'b.test.js'],
  },
  'a root hook in a helper of another file': {
    ...MOCHA,
    files: {
      'test/hooks.js': 'before(() => {});',
      'a.test.js': spec("require('./test/hooks.js');"),
      'b.test.js': spec('', "!process.cwd().endsWith('test')"),
    },
    edit: { 'test/hooks.js': 'before(() => process.chdir(__dirname));' },
  },
  'a mock that another file leaves, in Bun': {
    ...BUN,
    files: {
      'rate.js': 'export const rate = 1;',
      'a.test.js': spec(''),
      'b.test.js': spec("import { rate } from './rate.js';", 'rate === 1'),
      'c.test.js': spec(''),
    },
    edit: {
      'a.test.js': spec(
        "import { it, mock } from 'bun:test'; mock.module('./rate.js', () => ({ rate: 2 }));",
      ),
    },
    picks: ['a.test.js', 'b.test.js'],
  },
};

async function create({ script, files, packages, toolkit, runtimes }) {
  const manifest = { scripts: { test: script } };
  const project = await createProject(
    { 'package.json': manifest, ...files },
    { toolkit, runtimes },
  );
  project.write({ ...packages, '.gitignore': `node_modules\n${files['.gitignore'] ?? ''}` });
  const { code, stderr } = await project.shell(`git init -q && ${COMMIT}`);
  assert.equal(code, 0, stderr);
  return project;
}

function apply(project, edit) {
  for (const [path, text] of Object.entries(edit)) {
    if (text === undefined) rmSync(project.path(path));
    else project.write({ [path]: text });
  }
}

const filesOf = (events) => [...new Set(events.map(({ file }) => file))].sort();

function assertFailsInB(run, picks, label) {
  const reported = [...eventsOf(run, 'result'), ...eventsOf(run, 'error')];
  const broken = reported.filter(({ status, event }) => event === 'error' || status !== 'passed');
  assert.match(
    filesOf(broken).join(),
    /^b\.test\.[jt]s$/,
    `${label}\n${JSON.stringify(run.lines)}`,
  );
  if (picks) assert.deepEqual(filesOf(reported.filter(({ cached }) => !cached)), picks, label);
}

describe('a change that no import leads to', sideBySide, () => {
  for (const [title, one] of Object.entries(CASES)) {
    test(title, async () => {
      await using project = await create(one);
      const cold = { env: { JTR_CACHE_DIR: `${project.home}/cold` } };
      const clean = await project.jtr('run', '--changed', cold);
      assert.match(clean.stderr, /nothing has changed/);
      assert.equal((await project.jtr('run')).code, 0);
      await project.shell('cp -r ../cache ../second-cache');

      apply(project, one.edit);
      const second = { env: { JTR_CACHE_DIR: `${project.home}/second-cache` } };
      assertFailsInB(await project.jtr('run', '--changed', '--json'), one.picks, 'recorded');
      assertFailsInB(await project.jtr('run', '--cached', '--json', second), undefined, 'cached');
      const extra = one.proof ? ['--', one.proof] : [];
      const guessed = await project.jtr('run', '--changed', '--json', ...extra, cold);
      assertFailsInB(guessed, one.picks, 'without a recording');
      assert.equal(guessed.code, 1);
      assert.notEqual((await project.shell(`npm test ${extra.join(' ')}`)).code, 0);
    });
  }

  test('what tools write is no change, and a commit settles an ignored file', async () => {
    await using project = await create({
      script: 'node --test',
      files: {
        '.gitignore': '.env\ndist\ncoverage\n.cache\n*.log\npackage-lock.json\n',
        'a.test.js': nodeSpec("require('fs'); require('./dist/a.js');"),
        'dist/a.js': '',
      },
    });
    const assertClean = async () =>
      assert.match((await project.jtr('run', '--changed')).stderr, /nothing has changed/);
    const written = ['dist/a.js', 'coverage/lcov.info', '.cache/a', 'a.log', 'package-lock.json'];
    project.write(Object.fromEntries(written.map((path) => [path, '{}'])));
    await assertClean();
    project.write({ '.env': '' });
    const { lines } = await project.jtr('run', '--changed', '--dry-run', '--json');
    assert.equal(lines[0].reason, 'it is governed by .env');
    await project.shell(`git status && echo > notes.md && ${COMMIT}`);
    await assertClean();
    // A packed commit has only its date.
    await project.shell(
      `GIT_COMMITTER_DATE=2001-01-01T00:00:00Z git -c user.name=a -c user.email=a@example.com commit -q --amend --no-edit && git gc -q`,
    );
    assert.match((await project.jtr('run', '--changed')).stdout, /governed by \.env/);
  });

  test('an ignored file counts inside a submodule that git calls clean', async () => {
    await using project = await create({
      script: 'node --test',
      files: { 'a.test.js': nodeSpec("require('./inner/cache.local.json');") },
    });
    project.write({
      '.gitmodules': '[submodule "inner"]\n path = inner\n url = ./inner\n',
      'inner/.gitignore': '*.local.json\n',
    });
    await project.shell(`(cd inner && git init -q && ${COMMIT}) && ${COMMIT}`);
    project.write({ 'inner/cache.local.json': '{' });
    assert.equal((await project.jtr('run', '--changed')).code, 1);
  });

  test('a new test file at an ignored path is not taken for one that was left out', async () => {
    await using project = await create({
      script: 'jest',
      toolkit: 'current',
      files: { '.gitignore': 'made\n', 'a.test.js': spec('') },
    });
    assert.equal((await project.jtr('run')).code, 0);
    project.write({ 'made/b.test.js': spec('', 'false') });
    for (const option of ['--changed', '--cached'])
      assert.equal((await project.jtr('run', option)).code, 1, option);
  });
});

describe('files that share a process', sideBySide, () => {
  const POLLUTED = {
    'a.test.js': spec("process.env.MODE = 'x';"),
    'b.test.js': spec('', '!process.env.MODE'),
  };

  test('a pass that they earned apart is not reused', async () => {
    await using project = await create({ ...MOCHA, ...THROUGH_A_GLOBAL });
    await project.jtr('run');
    assert.match((await project.jtr('run', '--cached')).stdout, /3 cached/);
    project.write(THROUGH_A_GLOBAL.edit);
    assert.equal((await project.jtr('run', 'a.test.js')).code, 0);
    assertFailsInB(await project.jtr('run', '--cached', '--json'), THROUGH_A_GLOBAL.picks);

    project.write(POLLUTED);
    assert.equal((await project.jtr('run')).code, 1);
    assert.equal((await project.jtr('run', 'b.test.js')).code, 0);
    assertFailsInB(await project.jtr('run', '--cached', '--json'), THROUGH_A_GLOBAL.picks);
  });

  test('a watch does not run the one that failed by itself', async () => {
    await using project = await create({ ...MOCHA, files: POLLUTED });
    await using watch = startWatch(project);
    assertFailsInB(await watch.nextRun());
    project.write({ 'b.test.js': `${POLLUTED['b.test.js']}\n` });
    assertFailsInB(await watch.nextRun(), THROUGH_A_GLOBAL.picks);
  });

  for (const stack of [MOCHA, BUN]) {
    test(`coverage keeps them together: ${stack.script}`, async () => {
      const other = { 'other.js': 'exports.one = 1;', 'c.test.js': spec("require('./other.js');") };
      await using project = await create({
        ...stack,
        files: { ...THROUGH_A_GLOBAL.files, ...other },
      });
      const { code, stdout, stderr } = await project.jtr('run', '--coverage');
      assert.match(stderr, /2 test files share a process .* a\.test\.js sets globalThis\.shop/);
      assert.match(stdout, /other\.js.*100%.*rate\.js.*100%.*3 passed/s);
      assert.equal(code, 0);
    });
  }

  test('those of another package are not bound', async () => {
    const files = { 'package.json': { workspaces: ['x', 'y'] } };
    for (const name of ['x', 'y']) {
      files[`${name}/package.json`] = { name, scripts: { test: MOCHA.script } };
      files[`${name}/a.test.js`] = spec("process.env.NODE_ENV = 'test';");
      files[`${name}/b.test.js`] = spec('');
    }
    await using project = await create({ ...MOCHA, files });
    const run = await project.jtr('run', '--related', 'x/a.test.js', '--dry-run', '--json');
    assert.deepEqual(filesOf(eventsOf(run, 'picked')), ['x/a.test.js', 'x/b.test.js']);
  });

  test('a watch knows what a file has ceased to leave', async () => {
    await using project = await create({ ...JASMINE, ...THROUGH_A_GLOBAL });
    await using watch = startWatch(project);
    assert.equal((await watch.nextRun()).files.length, 3);
    project.write({ 'a.test.js': spec('') });
    const run = await watch.nextRun();
    assertFailsInB(run, THROUGH_A_GLOBAL.picks, 'watch');
    assert.equal(
      run.reasons['b.test.js'],
      'it shares a process with a.test.js, which sets globalThis.shop',
    );
  });
});
