// Breaks source files in ways that a seed decides.
import { parse } from '@babel/parser';

const THROW = "if (Date.now() > 0) throw new Error('mutation');";

/** Returns a function that shuffles lists, the same way for the same seed. */
export function createShuffler(seed) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return (list) =>
    list
      .map((item) => ({ item, rank: random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
}

function bodyStarts(node) {
  if (!node || typeof node !== 'object') return [];
  if (node.params && node.body?.type === 'BlockStatement' && node.kind !== 'constructor') {
    return [node.body.start + 1];
  }
  return Object.values(node).flatMap(bodyStarts);
}

/** Where the bodies of a TypeScript file's outermost functions start, last first. */
export function functionsOf(text) {
  const { program } = parse(text, { sourceType: 'module', plugins: ['typescript'] });
  return bodyStarts(program).sort((a, b) => b - a);
}

export const MUTATIONS = {
  // Every function throws, so that any test which calls one notices.
  body: (text) =>
    functionsOf(text).reduce((all, at) => all.slice(0, at) + THROW + all.slice(at), text),
  'top level': (text) => `${text}\n${THROW}\n`,
};
