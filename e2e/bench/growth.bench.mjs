// Shapes of code whose listing could grow faster than they do, each at two sizes.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../lib/files.mjs';
import { leafTestsOf } from '../lib/output.mjs';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { benchFolder, timeInterleaved } from './timing.mjs';

const SMALL = 400;
const GROWTH = 10;
const MOST_SLOWDOWN = 12;

const range = (size) => Array.from({ length: size }, (_, n) => n);
const lines = (size, line) => range(size).map(line).join('\n');
const each = (size, file) => Object.fromEntries(range(size).map(file));
const it = (n) => `it('case ${n}', () => {});`;

/** As many modules behind one index as test files. */
const library = (indexLine, module, testHead) => (size) => ({
  'lib/index.js': lines(size, indexLine),
  ...each(size, (n) => [`lib/m${n}.js`, module(n)]),
  ...each(size, (n) => [`test/t${n}.test.js`, `${testHead(n)}\n${it(n)}`]),
});
const bare = (n) => `require('./m${n}');`;
const named = (n) => `exports.f${n} = require('./m${n}').f${n};`;
const plain = (n) => `exports.f${n} = () => ${n};`;

/** Each gives the files of a project with `size` tests. */
const SHAPES = {
  'bare requires behind an index': library(bare, plain, () => "require('../lib');"),
  'modules that require their index': library(
    bare,
    (n) => `require('./index');\n${plain(n)}`,
    (n) => `require('../lib/m${n}');`,
  ),
  'calls through an index': library(named, plain, (n) => `require('../lib').f${n}(() => {});`),
  'star exports': library(
    (n) => `export * from './m${n}';`,
    (n) => `export const f${n} = () => ${n};`,
    (n) => `import { f${n} } from '../lib';\nf${n}();`,
  ),
  'one file of many requires': (size) => ({
    ...each(size, (n) => [`m${n}.js`, it(n)]),
    'all.test.js': lines(size, bare),
  }),
  'one object of many requires': (size) => ({
    ...each(size, (n) => [`m${n}.js`, plain(n)]),
    'all.test.js': `const all = {${lines(size, (n) => `m${n}: require('./m${n}'),`)}};\n${lines(size, it)}`,
  }),
  'one file of many variables': (size) => ({
    'all.test.js': lines(size, (n) => `const v${n} = 'case ${n}';\nit(v${n}, () => {});`),
  }),
  'callbacks that share a long function': (size) => ({
    'all.test.js': `function long() {${lines(size, (n) => `step${n}();`)}}
      ${lines(size, (n) => `later(() => long());${it(n)}`)}`,
  }),
  'one title many times': (size) => ({ 'all.test.js': lines(size, () => it(0)) }),
  'one line': (size) => ({
    'all.test.js': range(size)
      .map((n) => it(`é${n}`))
      .join(''),
  }),
};

function createProject(shape, size) {
  const root = join(benchFolder, 'growth', String(size));
  rmSync(root, { recursive: true, force: true });
  const manifest = { scripts: { test: 'jest' } };
  writeFiles(root, { '.git/HEAD': '', 'package.json': manifest, ...shape(size) });
  return root;
}

export default function (expect) {
  const cache = join(benchFolder, 'growth/cache');
  const list = (cwd) => ({
    cwd,
    argv: [jtrPath, 'list', '--json'],
    env: { ...process.env, JTR_CACHE_DIR: cache },
    prepare: () => rmSync(cache, { recursive: true, force: true }),
  });
  for (const [name, shape] of Object.entries(SHAPES)) {
    const roots = [SMALL, GROWTH * SMALL].map((size) => createProject(shape, size));
    const [small, large] = timeInterleaved(roots.map(list));
    const found = leafTestsOf({ lines: parseJsonLines(large.stdout) }).length;
    const slowdown = large.ms / small.ms;
    expect(
      slowdown <= MOST_SLOWDOWN && found === GROWTH * SMALL,
      `${name}: ${found} tests in ${large.ms.toFixed(0)} ms, ${slowdown.toFixed(1)} times the time of a tenth (target: at most ${MOST_SLOWDOWN})`,
    );
  }
}
