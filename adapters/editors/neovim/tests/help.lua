local t = require('support')

local function health()
  vim.cmd('silent checkhealth jtr')
  local text = table.concat(vim.fn.getline(1, '$'), '\n')
  vim.cmd.bwipeout()
  return text
end

t.contains(health(), 'not set up')
t.set_up_plugin({ cmd = { 'no-such-jtr', 'serve' } })
t.contains(health(), 'no-such-jtr was not found')
t.contains(t.message_after('Jtr file'), 'No server is running')
t.contains(t.message_after('Jtr fiel'), 'takes one of: nearest, file')
t.set_up_plugin()
t.contains(health(), 'OK ' .. vim.trim(vim.fn.system({ 'jtr', '--version' })))

local help = vim.fn.readfile(vim.api.nvim_get_runtime_file('doc/jtr.txt', false)[1])
local actions = vim.fn.getcompletion('Jtr ', 'cmdline')
t.equal(#actions, 12)
for _, action in ipairs(actions) do
  assert(vim.fn.match(help, '^:Jtr \\[\\?' .. action) >= 0, 'the help lacks ' .. action)
end
vim.fn.mkdir('doc')
vim.fn.writefile(help, 'doc/jtr.txt')
vim.opt.runtimepath:append('.')
vim.cmd('helptags doc | help jtr-debugging')
t.contains(vim.fn.getline('.'), 'DEBUGGING')
