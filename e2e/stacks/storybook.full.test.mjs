import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { vitestBrowser } from '../lib/browser.mjs';
import { eventsOf, leafTestsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const packages = await toolkitModules('storybook');
const FILES = {
  'package.json': { type: 'module', scripts: { test: 'vitest run' } },
  'vite.config.ts': `
    import { storybookTest } from '@storybook/addon-vitest/vitest-plugin';
    import react from '@vitejs/plugin-react';
    import { playwright } from '@vitest/browser-playwright';
    const tags = { exclude: ['draft'], skip: ['later'] };
    // The toolkit's packages are linked from outside the project.
    export default { plugins: [react()], server: { host: '127.0.0.1', fs: { allow: ['.', ${JSON.stringify(packages)}] } }, test: { projects: [
      { extends: true, test: { name: 'unit', include: ['src/*.test.ts'] } },
      { extends: true, plugins: [storybookTest({ tags })], test: { name: 'stories', browser: ${vitestBrowser} } },
    ] } };`,
  '.storybook/main.ts': `export default {
    stories: ['../src/*.mdx', '../src/*.stories.@(js|tsx)', { directory: '../more' }],
    addons: ['@storybook/addon-vitest'],
    framework: '@storybook/react-vite',
    core: { disableTelemetry: true },
  };`,
  '.storybook/preview.ts': 'export default {};',
  'src/sum.test.ts': "import { test } from 'vitest';\ntest('sum', () => {});",
  'src/Button.tsx':
    'export const Button = ({ label }: { label: string }) => <button>{label}</button>;',
  'src/Button.stories.tsx': `import { expect } from 'storybook/test';
    import { Button } from './Button';
    export const withHTMLText2 = { args: { label: 'Buy' } };
    export const Broken = {
      args: { label: 'Buy' },
      play: async ({ canvas }) => { await expect(canvas.getByRole('button')).toHaveTextContent('Sell'); },
    };
    export const Named = { name: 'In a form' } satisfies object;
    export const Old = () => <Button label="old" />;
    Old.storyName = 'The old way';
    export function plain_function() { return <Button label="plain" />; }
    const listed = { args: { label: 'listed' } };
    export { listed as Renamed };
    export const Untested = { tags: ['!test'] };
    export const Draft = { tags: ['draft'] };
    export const Later = { tags: ['later'] };
    export const sampleData = { price: 3 };
    export type Props = { label: string };
    const meta = { component: Button, excludeStories: /Data$/ };
    export default meta;`,
  'more/Text.stories.jsx': `export default { render: () => <p>text</p>, tags: ['!test'], includeStories: ['One', 'Two'] };
    export const One = { tags: ['test'] };
    export const Two = {};
    export const Three = { tags: ['test'] };`,
};

const FACTORIES = {
  '.storybook/preview.ts':
    "import { definePreview } from '@storybook/react-vite';\nexport default definePreview({ tags: ['draft'] });",
  'src/Button.stories.tsx': `import preview from '../.storybook/preview';
    import { Button } from './Button';
    const meta = preview.meta({ component: Button, args: { label: 'Buy' } });
    export const Primary = meta.story({ tags: ['!draft'] });
    Primary.test('can be found', ({ canvas }) => { canvas.getByRole('button'); });
    Primary.test('is no link', ({ canvas }) => { canvas.getByRole('link'); });
    export const Large = Primary.extend({ name: 'Very large' });
    export const Unfinished = meta.story();
    export const helper = {};`,
  '.storybook/main.ts': FILES['.storybook/main.ts']
    .replace(", { directory: '../more' }", '')
    .replace('core:', 'features: { experimentalTestSyntax: true }, core:'),
};

const namesOf = (tests) => tests.map(({ file, titles }) => [file, ...titles].join(' > ')).sort();

/** The listing comes first, so that it cannot have learned from the run. */
async function listAndRun(project) {
  const listed = leafTestsOf(await project.jtr('list', '--json'));
  const run = await assertSameVerdicts(project, { framework: 'vitest' });
  assert.deepEqual(namesOf(listed), namesOf(eventsOf(run, 'result')));
  return { listed, run };
}

describe('Storybook', () => {
  test('lists stories at their exports, runs each alone, and follows their component', async () => {
    await using project = await createProject(FILES, { toolkit: 'storybook' });
    const { listed, run } = await listAndRun(project);
    assert.equal(listed.length, 9);
    assert.equal(listed.find(({ title }) => title === 'Broken').line, 4);
    assert.equal(resultOf(run, 'Broken').failures[0].line, 6);

    const alone = await project.jtr('run', '--json', 'src/Button.stories.tsx:3');
    assert.deepEqual([statusesOf(alone), alone.code], [{ 'With HTML Text 2': 'passed' }, 0]);
    const related = await project.jtr('list', '--json', '--related', 'src/Button.tsx');
    assert.ok(related.lines.some(({ file }) => file === 'src/Button.stories.tsx'));
    assert.ok(!related.lines.some(({ file }) => file === 'src/sum.test.ts'));
  });

  test('reads stories that factories make, and their own tests', async () => {
    await using project = await createProject({ ...FILES, ...FACTORIES }, { toolkit: 'storybook' });
    assert.equal((await listAndRun(project)).listed.length, 5);
    const alone = await project.jtr('run', '--json', 'src/Button.stories.tsx:5');
    assert.deepEqual(statusesOf(alone), { 'Primary   > can be found': 'passed' }, alone.stdout);
  });
});
