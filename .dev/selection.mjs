// Which tests the arguments of `./dev test` ask for.
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';

const TIERS = ['quick', 'full'];
const SUITES = ['unit', 'e2e', 'editor'];
const ONLY_IF_NAMED = ['platforms'];
const FULL_PATH = /\.full\.test\.mjs$|^e2e\/(editor\/.+\/|platforms\/)/;
const FULL_TAG = '@full';

function parseShard(text) {
  const [index, total] =
    text
      .match(/^(\d+)\/(\d+)$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new Error(`--shard takes I/N with I from 1 to N, such as 2/3, not '${text}'.`);
}

function parseJobs(text) {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Error(`--jobs takes a number from 1 up, not '${text}'.`);
}

export function parseRequest(args) {
  const options = {
    shard: { type: 'string', default: '1/1' },
    // A test waits for much of its time, so one for each core would leave the cores idle.
    jobs: { type: 'string', default: `${2 * availableParallelism()}` },
    costs: { type: 'boolean', default: false },
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const take = (words) => (words.includes(positionals[0]) ? positionals.shift() : undefined);
  const tier = take(TIERS);
  const suite = take([...SUITES, ...ONLY_IF_NAMED]);
  if (positionals.length > 1) {
    throw new Error('Give a tier, then a suite, then one filter, in quotes if it has spaces.');
  }
  const [filter = ''] = positionals;
  // Looking for a name in the editor's tests means starting the editor, so that must be asked for.
  const unnamed = filter ? ['unit', 'e2e'] : SUITES;
  const needsBothTiers = filter || suite === 'editor' || suite === 'platforms';
  return {
    tiers: tier ? [tier] : needsBothTiers ? TIERS : ['quick'],
    suites: suite ? [suite] : unnamed,
    filter,
    shard: parseShard(values.shard),
    jobs: parseJobs(values.jobs),
    costs: values.costs,
  };
}

/** Tells whether a file can hold a test of these tiers. Any `node:test` file can hold a tag. */
function canHold(path, tiers) {
  if (FULL_PATH.test(path)) return tiers.includes('full');
  return tiers.includes('quick') || !path.endsWith('.c');
}

/**
 * Narrows groups of paths. A filter that no path holds is returned as `name`, to pick tests by.
 * Files are dealt to the shards in turn, so that each gets its part of every group.
 */
export function select({ tiers, filter, shard }, groups) {
  const isPath = groups.flat().some((path) => path.includes(filter));
  const isWanted = (path) => canHold(path, tiers) && (!isPath || path.includes(filter));
  let turn = 0;
  const isMine = () => turn++ % shard.total === shard.index - 1;
  return {
    name: isPath ? undefined : filter,
    groups: groups.map((paths) => paths.filter(isWanted).filter(isMine)),
  };
}

/** The options of node:test's `run` that pick a file's tests. */
export function patternsFor(path, tiers, name) {
  const isShared = !FULL_PATH.test(path);
  const parts = [name, isShared && !tiers.includes('quick') && FULL_TAG].filter(Boolean);
  // A test needs to match only one of several patterns, so these conditions share one.
  const hasAll = parts.map((part) => `(?=[^]*${RegExp.escape(part)})`).join('');
  return {
    testNamePatterns: parts.length > 0 ? [new RegExp(hasAll)] : undefined,
    testSkipPatterns: isShared && !tiers.includes('full') ? [new RegExp(FULL_TAG)] : undefined,
  };
}

/** Splits the limit on tests at a time, so that neither one long file nor many short ones stall. */
export function shareJobs(jobs, fileCount) {
  const files = Math.min(Math.ceil(Math.sqrt(jobs)), fileCount);
  return { files, testsInEach: Math.floor(jobs / files) };
}
