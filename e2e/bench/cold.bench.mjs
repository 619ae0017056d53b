// `jtr run` of one test, beside the framework's own entry with the same file.
import assert from 'node:assert/strict';
import { jtrPath } from '../lib/tools.mjs';
import { createOneTest, variants } from './one-test.mjs';
import { printTiming, timeInterleaved } from './timing.mjs';

const MOST_RATIO = 1.05;
const ROUNDS = 15;

const partOf = ({ script }) => script.split(' ')[0];

export const parts = [...new Set(variants.map(partOf))];

export default async function (expect, chosen) {
  for (const variant of variants.filter((one) => chosen.includes(partOf(one)))) {
    await using project = await createOneTest(variant);
    const place = { cwd: project.root, env: project.env, stderr: 'ignore' };
    const commands = [project.direct, [jtrPath, 'run', project.file]].map((argv) => ({
      ...place,
      argv,
    }));
    const [direct, jtr] = timeInterleaved(commands, ROUNDS);
    assert.match(jtr.stdout, /1 passed/);
    printTiming(`${variant.name}, direct`, { ...direct, megabytes: undefined });
    printTiming(`${variant.name}, jtr run`, { ...jtr, megabytes: undefined });
    const ratio = jtr.ms / direct.ms;
    expect(
      ratio <= MOST_RATIO,
      `${ratio.toFixed(2)} times the direct start (target: ${MOST_RATIO})`,
    );
  }
}
