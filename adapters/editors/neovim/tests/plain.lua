-- Neovim's own client, with the lines of docs/editors.md and no plugin.
local t = require('support')

vim.lsp.config(
  'jtr',
  { cmd = { 'jtr', 'serve' }, filetypes = { 'javascript' }, root_markers = { '.git' } }
)
vim.lsp.enable('jtr')
vim.lsp.codelens.enable(true)
vim.lsp.handlers['window/showMessage'] = function(_, shown)
  table.insert(t.messages, shown.message)
end

vim.cmd.edit('cart.test.js')
t.eventually(
  t.lenses,
  { '2 Debug', '2 Run', '3 Debug', '3 Run', '4 Debug', '4 Run', '8 Debug', '8 Run' }
)

t.contains(
  t.message_after(function()
    t.run_lens(4, 'Run')
  end),
  '1 failed'
)
t.equal(t.take_ran(), { 'totals' })
t.eventually(t.diagnostic_lines, { 6 })
local diagnostic = vim.diagnostic.get(0)[1]
t.contains(diagnostic.message, 'Expected: 3')
-- The line has wide characters before the assertion.
t.equal(vim.fn.getline(6):sub(diagnostic.col + 1):match('^%w+'), 'strictEqual')

vim.fn.append(1, { '', '' })
t.eventually(t.diagnostic_lines, { 8 })
t.eventually(
  t.lenses,
  { '10 Debug', '10 Run', '4 Debug', '4 Run', '5 Debug', '5 Run', '6 Debug', '6 Run' }
)

vim.cmd('silent 8substitute/3/2/ | silent write')
vim.fn.cursor(8, 1)
local function run_action()
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == 'Run'
    end,
  })
end
t.contains(t.message_after(run_action), '1 passed')
t.eventually(t.diagnostic_lines, {})
