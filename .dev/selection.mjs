// Which test files the arguments of `./dev test` ask for.
import { parseArgs } from 'node:util';

const SUITES = ['unit', 'e2e', 'editor'];
const ONLY_IF_NAMED = ['platforms'];

function parseShard(text) {
  const [index, total] =
    text
      .match(/^(\d+)\/(\d+)$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new Error(`--shard takes I/N with I from 1 to N, such as 2/3, not '${text}'.`);
}

export function parseRequest(args) {
  const options = { shard: { type: 'string', default: '1/1' } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const suite = [...SUITES, ...ONLY_IF_NAMED].includes(positionals[0])
    ? positionals.shift()
    : undefined;
  if (positionals.length > 1) throw new Error('Give one filter, in quotes if it has spaces.');
  const [filter = ''] = positionals;
  // Looking for a name in the editor's tests means starting the editor, so that must be asked for.
  const unnamed = filter ? ['unit', 'e2e'] : SUITES;
  return { suites: suite ? [suite] : unnamed, filter, shard: parseShard(values.shard) };
}

/**
 * Narrows groups of paths. A filter that no path holds is returned as `name`, to pick tests by.
 * Files are dealt to the shards in turn, so that each gets its part of every group.
 */
export function select({ filter, shard }, groups) {
  const isPath = groups.flat().some((path) => path.includes(filter));
  let turn = 0;
  const isMine = () => turn++ % shard.total === shard.index - 1;
  return {
    name: isPath ? undefined : filter,
    groups: groups.map((paths) =>
      paths.filter((path) => !isPath || path.includes(filter)).filter(isMine),
    ),
  };
}
