// What recording adds to a run, on a suite for each framework that records its inputs.
import { join } from 'node:path';
import { jtrPath } from '../lib/tools.mjs';
import { installSuite } from './suites.mjs';
import { benchFolder, printTiming, timeInterleaved } from './timing.mjs';

const MOST_COST = 1.05;
const ROUNDS = { zod: 3, fastify: 5, 'comment-parser': 7, 'es6-shim': 15 };
// Without recordings jtr does not trust this cache, so neither side gets it.
const ARGUMENTS = { zod: ['--', '--fsModuleCache=false'] };
// Its config names this folder, which Jest must find.
const FILES = { 'comment-parser': { 'probes/package.json': {} } };

export const parts = Object.keys(ROUNDS);

export default async function (expect, chosen) {
  for (const name of chosen) {
    const root = join(benchFolder, 'recording', name);
    await installSuite(name, root, undefined, FILES[name]);
    const commands = ['1', '0'].map((JTR_RECORD) => ({
      cwd: root,
      argv: [jtrPath, 'run', ...(ARGUMENTS[name] ?? [])],
      env: { ...process.env, JTR_RECORD },
    }));
    const [recorded, plain] = timeInterleaved(commands, ROUNDS[name]);
    printTiming(`${name}, recording`, recorded);
    printTiming(`${name}, not recording`, plain);
    const cost = recorded.fastestMs / plain.fastestMs;
    expect(cost <= MOST_COST, `${name}: ${cost.toFixed(3)} times as long (target: ${MOST_COST})`);
  }
}
