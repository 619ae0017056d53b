// Stands in for Storybook's Vitest plugin while a config is evaluated; storybook.c looks for it.
export const storybookTest = (options) => ({ storybookOptions: options ?? {} });
