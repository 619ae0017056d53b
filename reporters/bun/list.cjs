// Loaded after the project's own preloads, so whatever Bun loads next is a test file.
const { answer } = require('../shared/answer.cjs');

/** @type {any} */ (globalThis).Bun.plugin({
  name: 'jtr',
  /** @param {any} build */
  setup(build) {
    build.onLoad({ filter: /./ }, (/** @type {{ path: string }} */ { path }) => {
      answer([path]);
      return { contents: '', loader: 'js' };
    });
  },
});
