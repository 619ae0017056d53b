// The process that waits for Mocha's or node:test's next run gives the verdicts of a cold one.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { processEnd } from '../lib/server.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const mocha = { name: 'Mocha 12', script: 'mocha "*.test.js"', head: '', toolkit: 'current' };
const node = {
  name: 'Node 24',
  script: 'node --test',
  head: "const { it } = require('node:test');",
  toolkit: 'current',
};
const older = [
  { ...mocha, name: 'Mocha 10', toolkit: 'previous', node: 20 },
  { ...node, name: 'Node 20', node: 20 },
];

const installed = (name, source) => ({
  [`node_modules/${name}/package.json`]: { name, main: 'index.js' },
  [`node_modules/${name}/index.js`]: source,
});

const coldLineOf = ({ events }) => events.find(({ event }) => event === 'cold')?.message;

/** `see(code)` makes the code a file's one test, which is named after the value of its last line. */
async function start({ script, head, toolkit, node: version }, files = {}) {
  const manifest = { 'package.json': { scripts: { test: script } } };
  const project = await createProject({ ...manifest, ...files }, { toolkit, node: version });
  project.env.TMPDIR = join(project.home, 'tmp');
  mkdirSync(project.env.TMPDIR);
  const server = await startWarmServer(project);
  async function see(...lines) {
    const code = `${lines.slice(0, -1).join('\n')}\nit(String(${lines.at(-1)}), () => {});`;
    project.write({ 'a.test.js': `${head}\n${code}\n` });
    const run = await server.again();
    assert.equal(run.verdicts.length, 1, JSON.stringify(run.events));
    return { ...run, value: run.verdicts[0].replace('passed ', '') };
  }
  /** The same, in a standby. */
  async function seeWarm(...lines) {
    await server.standby();
    const run = await see(...lines);
    assert.ok(run.isWarm, run.log);
    assert.equal(coldLineOf(run), undefined);
    return run;
  }
  /** Makes the edit while a standby waits, which must then give way for this reason. */
  async function seeAfter(edit, reason, ...lines) {
    await server.standby();
    typeof edit === 'function' ? edit() : project.write(edit);
    const run = await see(...lines);
    assert.match(coldLineOf(run) ?? run.log, reason);
    return run.value;
  }
  return {
    project,
    server,
    see,
    seeWarm,
    seeAfter,
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      const left = readdirSync(project.env.TMPDIR).filter((name) => name.startsWith('jtr'));
      await project.remove();
      assert.deepEqual(left, []);
    },
  };
}

describe('a standby', sideBySide, () => {
  for (const variant of [mocha, node, ...older]) {
    test(`follows edits to sources, packages and manifests: ${variant.name}`, async () => {
      await using own = await start(variant, {
        'n.js': 'exports.n = 1;',
        ...installed('plain', "exports.word = require('./word').word;"),
        'node_modules/plain/word.json': { word: 'old' },
      });
      const { project, see, seeWarm, seeAfter } = own;
      const both = "require('./n').n + require('plain').word";
      const first = await see(both);
      assert.deepEqual([first.value, coldLineOf(first)], ['1old', undefined]);

      await own.server.standby();
      project.write({ 'n.js': 'exports.n = 2;' });
      const second = await seeWarm(both, both);
      assert.equal(second.value, '2old');
      assert.match(second.log, /has plain/);

      const edited = { 'node_modules/plain/word.json': { word: 'new' } };
      assert.equal(await seeAfter(edited, /starts cold: \S+word\.json changed\.$/, both), '2new');
      if (older.includes(variant)) return;
      const hiding = { 'node_modules/plain/word.js': "exports.word = 'hiding';" };
      assert.equal(await seeAfter(hiding, /node_modules\/plain changed/, both), '2hiding');
      const manifest = { scripts: { test: variant.script }, imports: { '#n': './n.js' } };
      const mapped = "require('#n').n";
      assert.equal(await seeAfter({ 'package.json': manifest }, /package\.json/, mapped), '2');

      const { log } = await seeWarm(
        'Object.keys(process.env).some((name) => /WARM_[FS]/.test(name))',
      );
      assert.equal((await seeWarm("require.resolve('plain') in require.cache")).value, 'false');
      await processEnd(Number(/(\d+) runs again/.exec(log)[1]));
    });
  }

  for (const variant of [mocha, node]) {
    test(`hands a package over only if loading it would give the same: ${variant.name}`, async () => {
      await using own = await start(variant, {
        ...installed(
          'looks',
          `module.exports = [process.env.MOOD, typeof window, Date.now.name, require('inner').name].join();`,
        ),
        ...installed('inner', "exports.name = 'real';"),
      });
      const looks = "require('looks')";
      await own.see(looks);
      const cases = [
        ['process.env.OTHER = 1; globalThis.other = 1;', ',undefined,now,real', /has looks/],
        ["process.env.MOOD = 'glad';", 'glad,undefined,now,real', /anew: MOOD/],
        ["process.env.MOOD = 'glad';", 'glad,undefined,now,real', /has looks/],
        ['if (process.env.MOOD) throw 0;', ',undefined,now,real', /anew: MOOD/],
        ['globalThis.window = {};', ',object,now,real', /anew: window/],
        [
          'const { now } = Date; Date.now = function fake() { return now(); };',
          ',undefined,fake,real',
        ],
        ["require('inner').name = 'stub';", ',undefined,now,stub'],
      ];
      for (const [before, value, said = /anew/] of cases) {
        const run = await own.seeWarm(before, looks);
        assert.equal(run.value, value, before);
        assert.match(run.log, said);
      }
    });
  }

  test('leaves out the packages that do more than define themselves', async () => {
    const packages = {
      global: 'globalThis.marked = true;',
      prototype: "Object.defineProperty(Object.prototype, 'should', { value: true });",
      variable: "process.env.MARKED = 'yes';",
      listener: "process.on('exit', () => {});",
      timer: 'setTimeout(() => { globalThis.marked = true; }).unref();',
      reader: "module.exports = require('node:fs').readFileSync('data.txt', 'utf8');",
      writer: "require('node:fs').appendFileSync(process.env.TMPDIR + '/loads', 'x');",
      printer: "console.log('printed');",
      asker: 'module.exports = module.parent.filename;',
      plugin: "require('host').choose('plugin');",
    };
    const files = Object.entries({
      ...packages,
      host: "let chosen = 'plain'; module.exports = { choose: (name) => { chosen = name; }, chosen: () => chosen };",
      hooker: "if (typeof afterEach === 'function') exports.hasHook = true;",
    }).map(([name, source]) => installed(name, source));
    await using own = await start(mocha, Object.assign({ 'data.txt': 'old' }, ...files));
    const loads = Object.keys(packages).map((name) => `require('${name}');`);
    await own.see("require('host'); require('hooker');", ...loads, '1');
    await own.server.standby();
    own.project.write({ 'data.txt': 'new' });

    const traces = `[globalThis.marked, {}.should, process.env.MARKED, require('host').chosen(),
      require('reader'), require('asker') === __filename, require('hooker').hasHook]`;
    const { value, log } = await own.seeWarm(traces);
    assert.equal(value, ',,,plain,new,true,true');
    const leftOut = [...log.matchAll(/leaves out (\w+)/g)].map(([, name]) => name);
    assert.deepEqual(leftOut, Object.keys(packages));
    assert.match(log, /has host/);
  });

  test('shows nothing of a package that the tests no longer load', async () => {
    await using own = await start(mocha, {
      ...installed('zone', "require('host').zone = 'set';"),
      'node_modules/zone/package.json': { name: 'zone', dependencies: { host: '*' } },
      ...installed('host', ''),
      ...installed('types', "require('table').type = 'set';"),
      ...installed('table', ''),
      ...installed('reader', "exports.type = () => require('table').type; require('table');"),
    });
    const seen = "[require('host').zone, require('reader').type()]";
    const loads = "require('zone'); require('types');";
    assert.equal((await own.see(loads, seen)).value, 'set,set');
    assert.equal((await own.seeWarm(loads, seen)).value, 'set,set');
    assert.equal((await own.seeWarm(seen)).value, ',');
  });

  test('hands a package over to an import too, with its names', async () => {
    const source = (title) =>
      `import whole, { word } from 'plain';\nit(\`${title} \${word} \${whole.word}\`, () => {});`;
    await using own = await start(
      { ...mocha, script: 'mocha a.test.mjs' },
      {
        'a.test.mjs': source('cold'),
        ...installed('plain', "module.exports = require('./lib.js');"),
        'node_modules/plain/lib.js': "exports.word = 'named';",
      },
    );
    await own.server.again('a.test.mjs');
    await own.server.standby();
    own.project.write({ 'a.test.mjs': source('warm') });
    const { verdicts, log } = await own.server.again('a.test.mjs');
    assert.deepEqual(verdicts, ['passed warm named named']);
    assert.match(log, /has plain/);
  });

  test('records what a package that it handed over has used', async () => {
    await using own = await start(mocha, installed('looks', 'module.exports = process.env.MOOD;'));
    const lines = ["require('looks');", "'same'"];
    await own.see(...lines);
    assert.match((await own.seeWarm(...lines)).log, /has looks/);
    const isReused = async (env) =>
      (await own.project.jtr('run', '--cached', '--json', 'a.test.js', { env })).lines.at(-1)
        .cached;
    assert.equal(await isReused({}), 1);
    assert.equal(await isReused({ MOOD: 'glad' }), undefined);
  });

  test("follows Mocha's config, set-up files and root hooks, also past a flag for Node", async () => {
    await using own = await start(mocha, {
      '.mocharc.js': "module.exports = { require: require('./required.js'), 'expose-gc': true };",
      'required.js': "module.exports = ['./one.js'];",
      'one.js': "globalThis.word = 'one';",
      'two.js': "globalThis.word = 'two';",
    });
    const { project, see, seeWarm, seeAfter } = own;
    assert.equal((await see('word + typeof gc')).value, 'onefunction');
    await own.server.standby();
    project.write({ 'one.js': "globalThis.word = 'edited';", '0.test.js': "word += ' more';" });
    assert.equal((await seeWarm('word')).value, 'edited more');
    project.write({ '0.test.js': "describe('other', () => { it('waits'); });" });
    await seeWarm('word');
    await own.server.standby();
    project.write({ '0.test.js': "before(() => console.log('hook'));\nit('waits');" });
    assert.match(JSON.stringify((await seeWarm('word')).events), /hook/);
    rmSync(project.path('0.test.js'));
    const other = { 'required.js': "module.exports = ['./two.js'];" };
    assert.equal(await seeAfter(other, /: required\.js changed/, 'word'), 'two');
    const nearer = { '.mocharc.cjs': "module.exports = { require: './one.js' };" };
    assert.equal(await seeAfter(nearer, /starts cold/, 'word'), 'edited');
  });

  for (const variant of [
    { ...mocha, script: 'mocha --import tsx *.test.js' },
    { ...node, script: 'node --import tsx --test' },
  ]) {
    test(`has tsx loaded, and follows its tsconfig: ${variant.name}`, async () => {
      const paths = (target) => ({ compilerOptions: { paths: { '@n': [target] } } });
      await using own = await start(variant, {
        'tsconfig.json': { extends: './base.json' },
        'base.json': paths('./n.ts'),
        'n.ts': 'export const n: number = 1;',
        'm.ts': 'export const n: number = 3;',
      });
      const n = "require('@n').n";
      assert.equal((await own.see(n)).value, '1');
      await own.server.standby();
      own.project.write({ 'n.ts': 'export const n: number = 2;' });
      assert.equal((await own.seeWarm(n)).value, '2');
      assert.equal(await own.seeAfter({ 'base.json': paths('./m.ts') }, /base\.json/, n), '3');
    });
  }

  test("runs none of the project's preloads ahead of their run", async () => {
    const setUp = "require('node:fs').appendFileSync(process.env.TMPDIR + '/loads', 'x');";
    const loads = "require('node:fs').readFileSync(process.env.TMPDIR + '/loads').length";
    const files = { 'set-up.cjs': setUp };
    await using waiting = await start(
      { ...node, script: 'node --import ./set-up.cjs --test' },
      files,
    );
    assert.equal((await waiting.see(loads)).value, '1');
    assert.equal((await waiting.seeWarm(loads)).value, '2');

    const script = 'node --require ./set-up.cjs node_modules/mocha/bin/mocha.js *.test.js';
    await using cold = await start({ ...mocha, script }, files);
    assert.equal((await cold.see(loads)).value, '1');
    await cold.server.standby(/ends: /);
    const run = await cold.see(loads);
    assert.equal(run.value, '2');
    assert.match(coldLineOf(run), /^Mocha starts cold: /);
  });

  test('serves several files of node:test, each in a process of its own', async () => {
    const file = (word) => `${node.head} it('${word}', () => {});`;
    const names = ['a', 'b', 'c'].map((name) => `${name}.test.js`);
    const all = (word) => Object.fromEntries(names.map((name) => [name, file(word)]));
    await using own = await start(
      { ...node, script: 'node --test --test-concurrency=2' },
      all('old'),
    );
    const { project, server } = own;
    const include = names.map((name) => ({ uri: server.uri(name) }));
    await server.run({ include });
    await server.standby();
    project.write(all('new'));
    const run = await server.run({ include });
    assert.deepEqual([run.verdicts, coldLineOf(run)], [Array(3).fill('passed new'), undefined]);
    assert.match(coldLineOf(await server.again()), /the last run had other test files/);
  });
});
