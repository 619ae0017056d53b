// What a step of a plan can do: the shape of each action's value, and how it is performed.
import { z } from 'zod';

export const text = z.string().min(1);
export const line = z.int().positive();

const action = (schema, perform) => ({ schema, perform });

export const actions = {
  open: action(text, (workbench, path) => workbench.openFile(path)),
  lens: action(z.strictObject({ line, title: text }), (workbench, lens) =>
    workbench.clickLens(lens),
  ),
  pick: action(text, (workbench, entry) => workbench.pick(entry)),
  run: action(text, (workbench, path) => workbench.clickTreeButton(path, 'Run Test')),
  debug: action(text, (workbench, path) => workbench.clickTreeButton(path, 'Debug Test')),
  watch: action(text, (workbench, path) => workbench.clickTreeButton(path, 'Turn on Continuous')),
  clickStatus: action(z.literal(true), (workbench) => workbench.clickWatchStatus()),
  type: action(z.strictObject({ line, text }), (workbench, edit) =>
    workbench.typeOver(edit.line, edit.text),
  ),
  save: action(z.literal(true), (workbench) => workbench.save()),
  breakpoint: action(line, (workbench, at) => workbench.setBreakpoint(at)),
  clickGutter: action(line, (workbench, at) => workbench.clickGutter(at)),
  continue: action(z.literal(true), (workbench) => workbench.resume()),
  cancel: action(z.literal(true), (workbench) => workbench.cancelRun()),
  command: action(text, (workbench, title) => workbench.runCommand(title)),
  reload: action(z.literal(true), (workbench) => workbench.reload()),
  outside: action(z.array(text).min(1), (_, args, { project, server }) =>
    project.jtr(...args, { env: { JTR_CACHE_DIR: server.cacheFolder } }),
  ),
};

export const actionsOf = (step) => Object.keys(step).filter((key) => Object.hasOwn(actions, key));
