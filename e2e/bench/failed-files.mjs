// A node:test reporter that gives the files with a failure, as JSON.
export default async function* (events) {
  const files = [];
  for await (const { type, data } of events) if (type === 'test:fail') files.push(data.file);
  yield JSON.stringify(files);
}
