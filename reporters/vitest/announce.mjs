// A setup file for a run with a time limit. Vitest sends news of its tests ten times a second, so
// one that never yields would keep its own start, and the verdicts before it, from being sent.
const worker = Reflect.get(globalThis, '__vitest_worker__');
/** @type {any[]} */
let unfinished = [];

Reflect.get(globalThis, '__vitest_index__').beforeEach((/** @type {any} */ { task }) => {
  const news = [...unfinished.filter(({ result }) => result?.duration !== undefined), task];
  unfinished = [...unfinished.filter((test) => !news.includes(test)), task];
  // Without events, other reporters hear of nothing twice.
  worker.rpc.onTaskUpdate(
    news.map(({ id, result, meta }) => [id, result, meta]),
    [],
  );
});
