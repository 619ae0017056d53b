// `jtr completions`, in the real shells.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { runtimePath } from '../lib/tools.mjs';

const EXPECTED = {
  'jtr ru': 'run',
  'jtr run --sha': '--shard',
  'jtr completions fi': 'fish',
  'jtr dia': 'diagnose',
  'jtr mc': 'mcp',
  'jtr run --fail-o': '--fail-on-flaky',
  'jtr diagnose --tim': '--timeout',
  'jtr report --cov': '--coverage',
};
const WITH_PATHS = {
  ...EXPECTED,
  'jtr run car': 'cart.test.js',
  'jtr run --related=car': '--related=cart.test.js',
};

/** Each prints, on a line of its own, what the shell offers for each of `lines`. */
const SHELLS = {
  bash: {
    expected: EXPECTED,
    flags: ['--norc', '-c'],
    script: (lines) => `source ./script; complete -p jtr >/dev/null || exit
      for line in ${lines.map((line) => `'${line}'`).join(' ')}; do
        COMP_WORDS=($line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _jtr; echo "\${COMPREPLY[*]}"
      done`,
  },
  fish: {
    flags: ['--no-config', '-c'],
    script: (lines) =>
      `source ./script; ${lines.map((line) => `complete -C '${line}' | cut -f 1`).join('; ')}`,
  },
  powershell: {
    expected: EXPECTED,
    flags: ['-NoProfile', '-Command'],
    script: (lines) =>
      `Get-Content -Raw ./script | Invoke-Expression; ${lines
        .map((line) => `(TabExpansion2 '${line}' ${line.length}).CompletionMatches.CompletionText`)
        .join('; ')}`,
  },
  // zsh completes only in its line editor, so the lines are typed into a terminal.
  zsh: {
    flags: ['-f', '-c'],
    script: (lines, zsh) => `zmodload zsh/zpty; zpty shell ${zsh} -f -i
      zpty -w shell 'autoload compinit; compinit -uD; source ./script; jtr() { print -r -- $@[-1] >> log }'
      ${lines.map((line) => `zpty -w shell '${line}\t'`).join('; ')}; zpty -w shell exit
      zpty -r shell >/dev/null; cat log`,
  },
};

describe('completions', sideBySide, () => {
  for (const [name, { expected = WITH_PATHS, flags, script }] of Object.entries(SHELLS)) {
    test(name, async () => {
      await using project = await createProject({ 'cart.test.js': '' });
      project.write({ script: (await project.jtr('completions', name)).stdout });
      const shell = name === 'bash' ? name : await runtimePath(name);
      const env = {
        HOME: project.home,
        TERM: 'xterm',
        POWERSHELL_TELEMETRY_OPTOUT: '1',
        DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
      };
      const args = [...flags, script(Object.keys(expected), shell)];
      const { stdout, stderr } = await project.spawn(shell, args, { env }).done;
      assert.deepEqual([stdout.trim().split('\n'), stderr], [Object.values(expected), '']);
    });
  }

  test('an unknown shell is refused with the known ones', async () => {
    await using project = await createProject({});
    const { code, stderr } = await project.jtr('completions', 'tcsh');
    assert.match(stderr, /bash zsh fish powershell/);
    assert.equal(code, 2);
  });
});
