// A node:test reporter for recording cases. Files must run one at a time: a test's own `file` may
// be a helper module, so it is credited to the file that started last.
import { resolve } from 'node:path';

function statusOf(type, { skip, todo }) {
  if (todo) return 'todo';
  if (skip) return 'skipped';
  return type === 'test:pass' ? 'passed' : 'failed';
}

export default async function* (events) {
  let file;
  let titles = [];
  for await (const { type, data } of events) {
    if (data?.name && resolve(data.name) === data.file) {
      if (type === 'test:dequeue') file = data.file;
    } else if (type === 'test:start') {
      titles = [...titles.slice(0, data.nesting), data.name];
    } else if (/^test:(pass|fail)$/.test(type) && data.details.type !== 'suite') {
      const own = titles.slice(0, data.nesting + 1);
      yield `${JSON.stringify({ file, titles: own, status: statusOf(type, data) })}\n`;
    }
  }
}
