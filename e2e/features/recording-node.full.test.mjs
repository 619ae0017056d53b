// What node:test's and Mocha's files are seen to use. Each case is a file that passes until its one
// input changes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import hooks from '../../reporters/record/hooks.cjs';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const reads = (code) => ({ code, before: { '@.txt': 'old' }, after: { '@.txt': 'new' } });
const finds = (code) => ({ code, after: { '@.txt': '' } });
const lists = (code) => ({ code, before: { '@/in/a.txt': '' }, after: { '@/in/b.txt': '' } });
const asks = (code) => ({ code, variable: true });
const withFiles = (input, files) => ({ ...input, before: { ...input.before, ...files } });
const READER = { '@-child.js': "console.log(require('fs').readFileSync('@.txt', 'utf8'))" };
const ASKER = { '@-child.js': "console.log(process.env.V_@ ?? 'old')" };
const THREAD = {
  '@-thread.js':
    "require('worker_threads').parentPort.postMessage(require('fs').readFileSync('@.txt', 'utf8')); setInterval(() => {}, 1000)",
};
const inThread = (options) =>
  withFiles(
    reads(`const worker = new threads.Worker('./@-thread.js', ${options});
      const [text] = await once(worker, 'message'); await worker.terminate(); return text`),
    THREAD,
  );

/** The code returns what begins with "old", or true, until `after` is written. `@` is the case's name. */
const FILES = {
  sync: reads("return fs.readFileSync('@.txt')"),
  callback: reads("return promisify(fs.readFile)('@.txt')"),
  promise: reads("return fs.promises.readFile('@.txt')"),
  named: reads("return (await import('node:fs/promises')).readFile('@.txt')"),
  stream: reads("return (await once(fs.createReadStream('@.txt'), 'data'))[0]"),
  handle: reads(
    "const file = await fs.promises.open('@.txt'); return file.readFile().finally(() => file.close())",
  ),
  url: reads("return fs.readFileSync(require('url').pathToFileURL('@.txt'))"),
  bytes: reads("return fs.readFileSync(Buffer.from('@.txt'))"),
  blob: reads("return (await fs.openAsBlob('@.txt')).text()"),
  size: { ...reads("return fs.statSync('@.txt').size === 3"), after: { '@.txt': 'longer' } },
  moved: {
    code: "process.chdir('@'); try { return fs.readFileSync('a.txt') } finally { process.chdir('..') }",
    before: { '@/a.txt': 'old' },
    after: { '@/a.txt': 'new' },
  },
  copied: {
    code: "const to = temporary(); fs.cpSync('@', to, { recursive: true }); return fs.readFileSync(to + '/in/a.txt')",
    before: { '@/in/a.txt': 'old' },
    after: { '@/in/a.txt': 'new' },
  },
  linked: reads(
    "const at = temporary() + '/link'; fs.symlinkSync(process.cwd(), at); return fs.readFileSync(at + '/@.txt')",
  ),
  envFile: {
    code: "process.loadEnvFile('@.txt'); return process.env.LOADED",
    before: { '@.txt': 'LOADED=old' },
    after: { '@.txt': 'LOADED=new' },
  },
  exists: finds("return !(await promisify(fs.exists)('@.txt'))"),
  realPath: finds("try { fs.realpathSync.native('@.txt') } catch { return true }"),
  listing: lists("return fs.readdirSync('@/in').length === 1"),
  deepListing: lists("return fs.readdirSync('@', { recursive: true }).length === 2"),
  opened: lists(
    "let count = 0; for await (const _ of await fs.promises.opendir('@/in')) count++; return count === 1",
  ),
};

const MODULES = {
  json: {
    code: "return require('./@' + '.json')",
    before: { '@.json': '"old"' },
    after: { '@.json': '"new"' },
  },
  imported: {
    code: "return (await import('./@' + '.mjs')).word",
    before: { '@.mjs': "export * from './@-b.mjs'", '@-b.mjs': "export const word = 'old'" },
    after: { '@-b.mjs': "export const word = 'new'" },
  },
  noRequire: {
    code: "try { require.resolve('./@' + '-b') } catch { return true }",
    after: { '@-b.js': '' },
  },
  noImport: {
    code: "return import('./@' + '.mjs').then(() => false, () => true)",
    after: { '@.mjs': '' },
  },
  variable: asks("return process.env.V_@ ?? 'old'"),
  cloned: asks("return structuredClone({ env: process.env }).env.V_@ ?? 'old'"),
  hasVariable: asks("return !Object.hasOwn(process.env, 'V_@')"),
  child: withFiles(reads("return cp.execFileSync(process.execPath, ['@-child.js'])"), READER),
  shell: withFiles(asks('return (await promisify(cp.exec)(\'node "@-child.js"\')).stdout'), ASKER),
  forked: withFiles(
    reads(
      "return (await once(cp.fork('@-child.js', { env: {}, silent: true }).stdout, 'data'))[0]",
    ),
    READER,
  ),
  thread: inThread('{}'),
  ownThread: inThread('{ env: {}, execArgv: [] }'),
};

const NEWER = {
  glob: lists("return fs.globSync('@/**/*.txt').length === 1"),
  database: finds(
    "try { new (require('node:sqlite').DatabaseSync)('@.txt', { readOnly: true }).close() } catch { return true }",
  ),
};

/** These use nothing that changes. */
const STEADY = {
  writer: "fs.writeFileSync('@.txt', 'old' + Math.random()); return fs.readFileSync('@.txt')",
  appender: `fs.appendFileSync('@.txt', 'old');
    try { return fs.readFileSync('@.txt') } finally { fs.unlinkSync('@.txt') }`,
  server: `const server = require('http').createServer((_, response) => response.end('old'));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const response = await fetch('http://127.0.0.1:' + server.address().port, { headers: { connection: 'close' } });
    return response.text().finally(() => server.close())`,
  unseen: `const { value, writable } = Object.getOwnPropertyDescriptor(process, 'env');
    const options = cp.execFileSync(process.execPath, ['-p', 'process.env.NODE_OPTIONS ?? process.env.JTR_PART ?? process.execArgv.length']);
    return value === process.env && writable && Number(options) === 2 && !process.env.NODE_OPTIONS &&
      fs.readFileSync.name === 'readFileSync' && fs.readFileSync.length === 2`,
};

function testFile(header, code) {
  return `${header}
const [fs, cp, threads] = ['fs', 'child_process', 'worker_threads'].map((name) => require(name));
const [{ once }, { promisify }] = [require('events'), require('util')];
const temporary = () => fs.mkdtempSync('../scratch-');
async function look() { ${code} }
it('holds', async () => require('assert').match(String(await look()), /^(old|true)/));
`;
}

const named = (name, files = {}) =>
  Object.entries(files).map((pair) => pair.map((text) => text.replaceAll('@', name)));

function layOut(header, cases, stage) {
  const entries = Object.entries(cases).flatMap(([name, input]) => [
    ...named(
      name,
      stage === 'before' ? { '@.test.js': testFile(header, input.code ?? input) } : {},
    ),
    ...named(name, input[stage]),
  ]);
  return Object.fromEntries(entries);
}

/** By file, without `.test.js`: `cached`, or the verdict of a new run. */
async function outcomes(project, env) {
  const run = await project.jtr('run', '--cached', '--json', { env });
  assert.deepEqual(eventsOf(run, 'error'), []);
  const results = eventsOf(run, 'result').map(({ id, status, cached }) => [
    id.replace(/\.test\..*/, ''),
    cached ? 'cached' : status,
  ]);
  return Object.fromEntries(results);
}

const each = (cases, outcome) =>
  Object.fromEntries(Object.keys(cases).map((name) => [name, outcome]));

async function checkCases(script, header, cases, options) {
  const all = { ...cases, ...STEADY };
  const manifest = { 'package.json': JSON.stringify({ scripts: { test: script } }) };
  await using project = await createProject(
    { ...manifest, ...layOut(header, all, 'before') },
    options,
  );
  assert.deepEqual(await outcomes(project), each(all, 'passed'));
  assert.deepEqual(await outcomes(project), each(all, 'cached'));
  project.write(layOut(header, cases, 'after'));
  const variables = Object.keys(cases).filter((name) => cases[name].variable);
  const env = Object.fromEntries(variables.map((name) => [`V_${name}`, 'new']));
  assert.deepEqual(await outcomes(project, env), {
    ...each(cases, 'failed'),
    ...each(STEADY, 'cached'),
  });
}

/** Each step is the files to write, and the outcomes that are then not `cached`. */
async function checkSteps(script, files, steps, options = { toolkit: 'current' }) {
  const manifest = { 'package.json': JSON.stringify({ scripts: { test: script } }) };
  await using project = await createProject({ ...manifest, ...files }, options);
  const first = await outcomes(project);
  assert.deepEqual(first, each(first, 'passed'));
  for (const [edits, expected] of [[{}, {}], ...steps]) {
    project.write(edits);
    const message = `after ${Object.keys(edits)}`;
    assert.deepEqual(
      [message, await outcomes(project)],
      [message, { ...each(first, 'cached'), ...expected }],
    );
  }
}

const NODE_HEADER = "const { it } = require('node:test');";
const MOCHA = "mocha '*.test.*'";
const expects = (value, word = 'old') =>
  `it('holds', async () => { if (String(${value}) !== '${word}') throw new Error('changed'); });`;
const READ = (path) => `require('fs').readFileSync('${path}', 'utf8')`;

describe('what a test file used', sideBySide, () => {
  for (const node of [24, 22, 20]) {
    test(`is recorded in Mocha on Node ${node}`, () =>
      checkCases(
        MOCHA,
        '',
        { ...FILES, ...MODULES, ...(node > 20 && NEWER) },
        {
          toolkit: node > 20 ? 'current' : 'previous',
          node,
        },
      ));

    test(`is recorded in node:test on Node ${node}`, () =>
      checkCases('node --test', NODE_HEADER, { named: FILES.named, ...MODULES }, { node }));

    test(`includes what tsx compiles and reads, on Node ${node}`, () => {
      const file = (from) =>
        `import { it } from 'node:test'; import { word } from '${from}'; ${expects('word')}`;
      const paths = (to) => JSON.stringify({ compilerOptions: { paths: { word: [to] } } });
      const files = {
        'a.test.mts': file('./a.mjs'),
        'b.test.ts': file('word'),
        'a.mts': "export const word: string = 'old';",
        'old.ts': "export const word: string = 'old';",
        'new.ts': "export const word: string = 'new';",
        'tsconfig.json': paths('./old.ts'),
      };
      const steps = [
        [{ 'a.mts': "export const word: string = 'new';" }, { a: 'failed' }],
        [{ 'tsconfig.json': paths('./new.ts') }, { a: 'failed', b: 'failed' }],
      ];
      return checkSteps('node --import tsx --test a.test.mts b.test.ts', files, steps, {
        toolkit: 'current',
        node,
      });
    });
  }

  for (const node of [24, 22, 20]) {
    test(`is not all that tsx compiled for Mocha, on Node ${node}`, () => {
      const file = (name) => `import { word } from './${name}.mjs'; ${expects('word')}`;
      const source = (word) => `export const word: string = '${word}';`;
      const files = {
        'a.test.mts': file('a'),
        'b.test.mts': file('b'),
        'c.test.cts': `const { word } = require('./c.cts'); ${expects('word')}`,
        'a.mts': source('old'),
        'b.mts': source('old'),
        'c.cts': source('old'),
      };
      const steps = [
        [
          { 'a.mts': source('new'), 'c.cts': source('new') },
          { a: 'failed', c: 'failed' },
        ],
      ];
      return checkSteps(`${MOCHA} --require tsx`, files, steps, { toolkit: 'current', node });
    });
  }

  test("includes what a loader's thread reads", () => {
    const files = {
      'a.test.mjs': `import { it } from 'node:test'; import word from 'word:'; ${expects('word')}`,
      'register.mjs':
        "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);",
      'hooks.mjs': `import { readFileSync } from 'node:fs';
        export const resolve = (name, context, next) =>
          next(name === 'word:' ? 'data:text/javascript,export default ' + readFileSync('word.txt') : name, context);`,
      'word.txt': '"old"',
    };
    return checkSteps(
      'node --import ./register.mjs --test',
      files,
      [
        [{ 'hooks.mjs': `${files['hooks.mjs']};` }, { a: 'passed' }],
        [{ 'word.txt': '"new"' }, { a: 'failed' }],
      ],
      {},
    );
  });

  for (const [script, toolkit] of [
    ['node --test --test-global-setup=./setup.js --env-file=words.env', undefined],
    ['node --test --test-isolation=none --require ./setup.js --env-file=words.env', undefined],
  ]) {
    test(`includes the set-up of ${script}`, () => {
      const setUp = `process.env.FIRST = ${READ('word.txt')}`;
      const files = {
        'a.test.js': `${NODE_HEADER} ${expects('process.env.FIRST + process.env.SECOND', 'oldold')}`,
        'setup.js': script.includes('global') ? `exports.globalSetup = () => { ${setUp} }` : setUp,
        'word.txt': 'old',
        'words.env': 'SECOND=old',
      };
      const steps = [
        [{ 'other.txt': '' }, {}],
        [{ 'word.txt': 'new' }, { a: 'failed' }],
        [{ 'word.txt': 'old', 'words.env': 'SECOND=new' }, { a: 'failed' }],
      ];
      return checkSteps(script, files, steps, { toolkit });
    });
  }

  test('includes a snapshot, also without isolation', async () => {
    const snapshot = (word) => `exports[\`holds 1\`] = \`\n"${word}"\n\`;\n`;
    const files = {
      'a.test.js': `${NODE_HEADER} it('holds', (t) => t.assert.snapshot('old'));`,
      'a.test.js.snapshot': snapshot('old'),
    };
    const steps = [[{ 'a.test.js.snapshot': snapshot('new') }, { a: 'failed' }]];
    for (const flag of ['', '--test-isolation=none'])
      await checkSteps(`node --test ${flag}`, files, steps, {});
  });

  test("includes what tsx's command runs for a test", () => {
    const output = "require('child_process').execFileSync('node_modules/.bin/tsx', ['say.ts'])";
    const say = (word) => `process.stdout.write('${word}' as string);`;
    const files = { 'a.test.js': `${NODE_HEADER} ${expects(output)}`, 'say.ts': say('old') };
    return checkSteps('node --test', files, [[{ 'say.ts': say('new') }, { a: 'failed' }]]);
  });

  test('is recorded under borp', () => {
    const files = {
      'a.test.js': `${NODE_HEADER} ${expects(READ('a.txt'))}`,
      'b.test.js': `${NODE_HEADER} ${expects("'old'")}`,
      'a.txt': 'old',
    };
    return checkSteps('borp', files, [[{ 'a.txt': 'new', 'other.txt': '' }, { a: 'failed' }]], {
      toolkit: 'older',
    });
  });

  const SHARING = {
    'a.test.js': `describe('a', () => { ${expects("require('./memo')()")} });`,
    'b.test.js': `describe('b', () => { ${expects("require('./user')()")} });`,
    'c.test.mjs': `import { word } from './outer.mjs'; describe('c', () => { ${expects('word')} });`,
    'd.test.mjs': `import { word } from './outer.mjs'; describe('d', () => { ${expects('word')} });`,
    'e.test.js': `describe('e', () => { ${expects('globalThis.word')} });`,
    'memo.js': `let word; module.exports = () => (word ??= ${READ('memo.txt')});`,
    'user.js': "module.exports = require('./memo');",
    'outer.mjs': "export * from './inner.mjs';",
    'inner.mjs': "export const word = 'old';",
    'setup.js': `globalThis.word = ${READ('setup.txt')};`,
    '.mocharc.js': `module.exports = { require: './setup.js', timeout: ${READ('timeout.txt')} };`,
    'memo.txt': 'old',
    'setup.txt': 'old',
    'timeout.txt': '60000',
  };
  const allPass = each({ a: 0, b: 0, c: 0, d: 0, e: 0 }, 'passed');

  for (const flags of ['', '--parallel --jobs 2', '--no-warnings']) {
    test(`includes what its modules remember, and the set-up, in mocha ${flags}`, () =>
      checkSteps(`${MOCHA} ${flags}`, SHARING, [
        [
          { 'memo.txt': 'new', 'other.txt': '' },
          { a: 'failed', b: 'failed' },
        ],
        [
          { 'memo.txt': 'old', 'inner.mjs': "export const word = 'new';" },
          { c: 'failed', d: 'failed' },
        ],
        [{ 'inner.mjs': SHARING['inner.mjs'], 'timeout.txt': '70000' }, allPass],
        [{ 'setup.txt': 'new' }, { ...allPass, e: 'failed' }],
      ]));
  }

  test('includes what a program read before it made its Mocha', () => {
    const files = {
      'run.js': `globalThis.word = ${READ('word.txt')};
        const mocha = new (require('mocha'))().addFile('a.test.js').addFile('b.test.js');
        mocha.run((failures) => { process.exitCode = failures; });`,
      'package.json': '{"scripts": {"test": "node run.js"}, "devDependencies": {"mocha": "*"}}',
      'a.test.js': expects('globalThis.word'),
      'b.test.js': expects(READ('b.txt')),
      'word.txt': 'old',
      'b.txt': 'old',
    };
    return checkSteps('', files, [
      [{ 'b.txt': 'new' }, { b: 'failed' }],
      [
        { 'b.txt': 'old', 'word.txt': 'new' },
        { a: 'failed', b: 'passed' },
      ],
    ]);
  });

  for (const toolkit of ['current', 'oldest']) {
    test(`includes the root hooks of other files, in the ${toolkit} Mocha`, () => {
      const files = {
        'a.test.js': `const word = ${READ('word.txt')}; beforeEach(() => { globalThis.word = word; }); ${expects("'old'")}`,
        'b.test.js': `describe('b', () => { ${expects('globalThis.word')} });`,
        'word.txt': 'old',
      };
      const steps = [[{ 'word.txt': 'new' }, { a: 'passed', b: 'failed' }]];
      return checkSteps(MOCHA, files, steps, { toolkit });
    });
  }
});

describe('a recording is incomplete', sideBySide, () => {
  const reasons = async (project) => {
    const run = await project.jtr('run', '--cached', '--json');
    return Object.fromEntries(
      eventsOf(run, 'picked').map((event) => [event.file, JSON.stringify(event)]),
    );
  };

  test('after a use that cannot be followed', async () => {
    const cases = {
      program: ["return cp.execFileSync('echo', ['old'])", /started echo/],
      pipeline: ["return cp.execSync('node -p true | cat')", /started a shell/],
      socket: [
        "return (await once(require('net').connect('@.sock'), 'error')).length === 1",
        /used the network/,
      ],
      datagram: [
        "const socket = require('dgram').createSocket('udp4'); await once(socket.bind(0, '127.0.0.1'), 'listening'); socket.close(); return true",
        /used the network/,
      ],
      addOn: [
        "fs.writeFileSync('@.node', ''); try { require('./@.node') } catch { return true }",
        /loaded the native add-on addOn\.node/,
      ],
      bundler: ["return Boolean(require('esbuild').version)", /loaded esbuild/],
    };
    const inputs = Object.fromEntries(Object.entries(cases).map(([name, [code]]) => [name, code]));
    const manifest = { 'package.json': JSON.stringify({ scripts: { test: MOCHA } }) };
    await using project = await createProject(
      { ...manifest, ...layOut('', inputs, 'before') },
      { toolkit: 'current' },
    );
    assert.deepEqual(await outcomes(project), each(cases, 'passed'));
    const given = await reasons(project);
    for (const [name, [, reason]] of Object.entries(cases))
      assert.match(given[`${name}.test.js`], reason);
  });

  test("beside another file's `.only`", async () => {
    const files = {
      'package.json': JSON.stringify({ scripts: { test: MOCHA } }),
      'a.test.js': "describe('a', () => { it.only('holds', () => {}); });",
      'b.test.js': expects("'new'"),
    };
    await using project = await createProject(files, { toolkit: 'current' });
    assert.deepEqual(await outcomes(project), { a: 'passed', b: 'skipped' });
    project.write({ 'a.test.js': expects("'old'") });
    assert.deepEqual(await outcomes(project), { a: 'passed', b: 'failed' });
  });

  const LOSSES = {
    recordImports: "require('inspector').Session = undefined;",
    recordRequires: "Object.defineProperty(require('module'), '_load', { writable: false });",
    recordChildren: "delete require('child_process').ChildProcess.prototype.spawn;",
  };
  for (const hook of Object.keys(hooks)) {
    test(`without the hook ${hook}`, async () => {
      await using project = await createProject({
        'package.json': '{"scripts": {"test": "node --test"}}',
        'a.test.js': `${NODE_HEADER} ${expects("'old'")}`,
        'first.js': `if (process.env.NODE_TEST_CONTEXT) { ${LOSSES[hook]} } delete require.cache[__filename];`,
      });
      Object.assign(project.env, { NODE_OPTIONS: '--require ./first.js', JTR_SHOW_HOOKS: '1' });
      assert.match((await project.jtr('run')).stdout, new RegExp(`Hook ${hook} is missing`));
      assert.match((await reasons(project))['a.test.js'], /a Node that jtr cannot observe/);
    });
  }

  test('after a preload that came before the recorder', async () => {
    await using project = await createProject({
      'package.json': '{"scripts": {"test": "node --test"}}',
      'a.test.js': `${NODE_HEADER} ${expects("'old'")}`,
      'first.js': '',
    });
    project.env.NODE_OPTIONS = '--require ./first.js';
    assert.deepEqual(await outcomes(project), { a: 'passed' });
    assert.match((await reasons(project))['a.test.js'], /preloaded first\.js/);
  });
});
