// Reads the JSON Lines of `jtr list` and `jtr run`.

/** The events of one kind from a run. */
export const eventsOf = (run, kind) => run.lines.filter(({ event }) => event === kind);

/** A run's results as `{ 'suite > title': status }`. */
export const statusesOf = (run) =>
  Object.fromEntries(eventsOf(run, 'result').map((r) => [r.titles.join(' > '), r.status]));

/** Every node of a listing, with `file` and `titles`. What is inside a dynamic node is dynamic. */
export function nodesOf(listing) {
  const flatten = (nodes, parent) =>
    nodes.flatMap((node) => {
      const flat = { ...node, file: parent.file, titles: [...parent.titles, node.title] };
      if (parent.dynamic) flat.dynamic = true;
      return [flat, ...flatten(node.children ?? [], flat)];
    });
  return listing.lines.flatMap(({ file, tests }) => flatten(tests, { file, titles: [] }));
}

/** The listed tests that have no subtests. */
export const leafTestsOf = (listing) =>
  nodesOf(listing).filter(({ kind, children }) => kind === 'test' && !children?.length);

/** The result of the test with these titles, joined by ` > `, or else with this title of its own. */
export function resultOf(run, name) {
  const results = eventsOf(run, 'result');
  return (
    results.find(({ titles }) => titles.join(' > ') === name) ??
    results.find(({ titles }) => titles.at(-1) === name)
  );
}

/** All that this test printed. */
export const outputsOf = (run, name) =>
  eventsOf(run, 'output')
    .filter(({ id }) => id === resultOf(run, name).id)
    .map(({ text }) => text)
    .join('');
