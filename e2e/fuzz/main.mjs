// `./dev fuzz [--seconds N] [TARGET...]`: runs libFuzzer on each target, and fails on a finding.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from '@babel/parser';
import { start } from '../lib/process.mjs';

const FUZZER = 'zig-out/bin/jtr-fuzz';
const SAVED = 'testdata/fuzz';
const LONGEST_INPUT = 2048;

/** The discovery fixtures and the evaluator's expressions, as further inputs. */
function programs() {
  const read = (path) => readFileSync(join('testdata', path), 'utf8');
  const fixtures = readdirSync('testdata/discovery').map((name) => read(`discovery/${name}`));
  const files = fixtures.join('').matchAll(/^-- \S+\.([jt]sx?) --\n([\s\S]*?)(?=^-- )/gm);
  const expressions = read('expressions.txt').split('\n');
  return [
    ...Array.from(files, ([, extension, text]) => ({ extension, text })),
    ...expressions.map((code) => ({ extension: 'ts', text: `it(String(${code}), () => {});` })),
  ];
}
const withExtensions = () => programs().map(({ extension, text }) => `${extension}\n${text}`);
const MORE_INPUTS = {
  prescan: withExtensions,
  imports: withExtensions,
  evaluator: () => programs().map(({ text }) => text),
};

/** Valid code for which the grammar's tree is not the one to have. */
const MEANT_TO_DIFFER = [
  /\.\s*[\r\n]/, // an unindented line after a dot is taken for a new statement, as when typing
  /\bawait\s*(\(|[\w$.]+<)/, // the grammar calls `await`, or what it gives
  /\b(as|satisfies)\s+[\w$]+\.[\w$]+\./, // it ends the type at the second dot
  /[-+*/%&|=<>]\s*[\w$.[\]]+!(?!=)/, // it applies the `!` to the whole operation
  /<\s*typeof import\(/, // it sees two comparisons
  /\b(let|keyof)\s*[\r\n]/, // one side takes the word for a name
];

/** The grammars accept much that is not JavaScript, and for that no tree is the right one. */
function isValidProgram(path) {
  const [extension, ...lines] = readFileSync(path, 'utf8').split('\n');
  const isTypeScript = /ts$|^tsx$/.test(extension);
  const plugins = [isTypeScript && 'typescript', !extension.endsWith('ts') && 'jsx'];
  try {
    parse(lines.join('\n'), { sourceType: 'module', plugins: plugins.filter(Boolean) });
    return true;
  } catch {
    return false;
  }
}

async function fuzz(name, seconds) {
  const [corpus, differences, findings] = ['corpus', 'differences', 'findings'].map((part) =>
    join('zig-out/fuzz', name, part),
  );
  for (const folder of [differences, findings]) rmSync(folder, { recursive: true, force: true });
  for (const folder of [corpus, differences, findings]) mkdirSync(folder, { recursive: true });
  for (const [index, input] of (MORE_INPUTS[name]?.() ?? []).entries())
    writeFileSync(join(corpus, `fixture-${index}`), input);
  const flags = [
    `-max_total_time=${seconds}`,
    `-max_len=${LONGEST_INPUT}`,
    '-timeout=30',
    `-artifact_prefix=${findings}/`,
  ];
  // The product's workers have a stack of this size.
  const line = ['-c', 'ulimit -s 65536 && exec "$@"', 'sh', FUZZER, ...flags];
  const { code, stderr } = await start('sh', [...line, corpus, join(SAVED, name)], {
    env: { ...process.env, FUZZ_TARGET: name, FUZZ_DIFFERENCES: differences },
    timeout: (seconds + 600) * 1000,
  }).done;
  const real = readdirSync(differences)
    .map((file) => join(differences, file))
    .filter((path) => !MEANT_TO_DIFFER.some((form) => form.test(readFileSync(path, 'utf8'))))
    .filter(isValidProgram);
  const outcome = code === 0 ? stderr.match(/^Done .*/m) : stderr.replace(/^[\s\S]*^#\d+\t.*/m, '');
  console.log(`${name}: ${outcome}`);
  for (const path of real) console.log(`  the grammar disagrees about ${path}`);
  if (code !== 0 || real.length > 0) process.exitCode = 1;
}

const { values, positionals } = parseArgs({
  options: { seconds: { type: 'string', default: '300' } },
  allowPositionals: true,
});
const names = positionals.length > 0 ? positionals : readdirSync(SAVED);
if (!(values.seconds > 0) || !names.every((name) => existsSync(join(SAVED, name)))) {
  console.error(`Usage: ./dev fuzz [--seconds N] [${readdirSync(SAVED).join('|')}]...`);
  process.exit(2);
}
const queue = names.values();
await Promise.all(
  Array.from({ length: availableParallelism() }, async () => {
    for (const name of queue) await fuzz(name, Number(values.seconds));
  }),
);
