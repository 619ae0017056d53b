// A small debugger, for V8's inspector protocol and for WebKit's, which Bun speaks.
import { EventEmitter, on, once } from 'node:events';
import { SourceMap } from 'node:module';

function sourceMapOf({ sourceMapURL }) {
  const [, base64] = /^data:.*;base64,(.*)/.exec(sourceMapURL) ?? [];
  return base64 && new SourceMap(JSON.parse(Buffer.from(base64, 'base64')));
}

class Debugger {
  #socket;
  #messages = new EventEmitter();
  #pauses = on(this.#messages, 'Debugger.paused', { close: ['closed'] });
  #scripts = new Map();
  #count = 0;
  #frame;

  constructor(socket) {
    this.#socket = socket;
    this.#messages.on('Debugger.scriptParsed', (script) =>
      this.#scripts.set(script.scriptId, script),
    );
    socket.addEventListener('close', () => this.#messages.emit('closed'));
    socket.addEventListener('message', ({ data }) => {
      const message = JSON.parse(data);
      this.#messages.emit(String(message.id ?? message.method), message.params ?? message);
    });
  }

  /** Does not wait for the answer, which a process that ends may never give. */
  post(method, params) {
    const id = ++this.#count;
    this.#socket.send(JSON.stringify({ id, method, params }));
    return id;
  }

  async call(method, params) {
    const [{ result, error }] = await once(this.#messages, String(this.post(method, params)));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** The file and line of the source that a place in a script came from. */
  #origin({ scriptId, lineNumber, columnNumber }) {
    const script = this.#scripts.get(scriptId);
    script.map ??= sourceMapOf(script);
    if (!script.map) return { file: script.url, line: lineNumber + 1 };
    const { originalSource = '', originalLine } = script.map.findEntry(lineNumber, columnNumber);
    return { file: originalSource, line: originalLine + 1 };
  }

  /** Waits until the program stops, and tells where. */
  async paused() {
    const { done, value } = await this.#pauses.next();
    if (done) throw new Error('the program ended without stopping');
    [this.#frame] = value[0].callFrames;
    return this.#origin(this.#frame.location);
  }

  /** As an editor does, it follows the source maps of the scripts that are loaded. */
  async setBreakpoint(name, line) {
    for (const [scriptId, script] of this.#scripts) {
      if (
        !script.url?.includes(name.split('.')[0]) &&
        script.scriptId !== this.#frame.location.scriptId
      )
        continue;
      const { scriptSource } = await this.call('Debugger.getScriptSource', { scriptId });
      for (const [lineNumber, text] of scriptSource.split('\n').entries()) {
        const location = { scriptId, lineNumber, columnNumber: text.search(/\S/) };
        if (location.columnNumber < 0) continue;
        const origin = this.#origin(location);
        if (origin.line === line && origin.file.endsWith(name))
          return this.call('Debugger.setBreakpoint', { location });
      }
    }
    throw new Error(`no script holds ${name}:${line}`);
  }

  async evaluate(expression) {
    const { callFrameId } = this.#frame;
    return (await this.call('Debugger.evaluateOnCallFrame', { callFrameId, expression })).result
      .value;
  }

  [Symbol.dispose]() {
    this.#socket.close();
  }
}

/** Attaches to a process that waits, and lets it start. */
export async function attach(url, { isWebKit = false } = {}) {
  const socket = new WebSocket(url);
  const session = new Debugger(socket);
  await once(socket, 'open');
  await session.call('Runtime.enable');
  await session.call('Debugger.enable');
  if (isWebKit) {
    await session.call('Debugger.setBreakpointsActive', { active: true });
    await session.call('Debugger.setPauseOnDebuggerStatements', { enabled: true });
  }
  session.post(isWebKit ? 'Inspector.initialized' : 'Runtime.runIfWaitingForDebugger');
  return session;
}

/** The address at which a `jtr debug` says that it waits. */
export function announcedUrl({ child }) {
  let text = '';
  return new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (more) => {
        text += more;
        const found = /(ws:\S+)\s/.exec(text);
        if (found) resolve(found[1]);
      });
  });
}
