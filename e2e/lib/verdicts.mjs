// What a server of ./server.mjs has said about the record of verdicts.

/** Subscribes, and resolves once all verdicts have come. */
export async function followVerdicts(server) {
  await server.request('jtr/verdicts');
  const files = () => {
    const byUri = new Map();
    for (const { changed, removed } of server.said('jtr/verdictsChanged')) {
      for (const uri of removed) byUri.delete(uri);
      for (const file of changed) byUri.set(file.uri, file);
    }
    return [...byUri.keys()].sort().map((uri) => byUri.get(uri));
  };
  const tests = () => files().flatMap((file) => file.tests);
  /** Sorted `status title` lines, with ` stale` after those that are. */
  const lines = () =>
    tests()
      .map(({ status, titles, stale }) => `${status} ${titles.join(' > ')}${stale ? ' stale' : ''}`)
      .sort();
  return {
    files,
    tests,
    lines,
    totals: () => server.said('jtr/verdictsChanged').at(-1).totals,
    until: (...expected) => server.until(() => lines().join() === expected.sort().join()),
  };
}

/** A file's diagnostics as `line severity`, with lines from 0. */
export const marksOf = (server, path) =>
  (server.diagnostics.get(server.uri(path)) ?? []).map(
    ({ range, severity }) => `${range.start.line} ${severity === 1 ? 'error' : 'warning'}`,
  );
