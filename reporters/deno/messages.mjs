// deno-coverage-ignore-file
// Sends messages to adapters/frameworks/deno/report.c. They go through stdout, which needs no
// permission. What this needs is taken now, before a test can mock it.
const { stdout } = Reflect.get(globalThis, 'Deno');
const writeSync = stdout.writeSync.bind(stdout);
const encoder = new TextEncoder();
const { stringify } = JSON;

// Short enough, even in UTF-8, for jtr to get each line whole.
const PIECES = /[\s\S]{1,1000}/gu;

/** @param {string} mark @param {{ type: string } & Record<string, unknown>} message */
export function sendMessage(mark, message) {
  const pieces = stringify(message).match(PIECES) ?? [];
  for (const [n, piece] of pieces.entries()) {
    const bytes = encoder.encode(`${mark}${n + 1 < pieces.length ? '+' : '='}${piece}\n`);
    for (let at = 0; at < bytes.length; ) at += writeSync(bytes.subarray(at));
  }
}

/** Deno relays the two streams separately, so text on stderr could overtake a message. */
export function sendConsoleToStdout() {
  const { log } = console;
  console.error = (...values) => log(...values);
  console.warn = (...values) => log(...values);
}
