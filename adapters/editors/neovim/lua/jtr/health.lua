-- :checkhealth jtr
local M = {}

local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' was not found', 'Put it on PATH, or give setup() a `cmd`.')
  end
  local version = vim.system({ program, '--version' }, { text = true }):wait()
  if version.code == 0 then
    vim.health.ok(('%s, at %s'):format(vim.trim(version.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(program .. ' --version failed: ' .. version.stderr)
  end
end

local function check_debugger()
  local is_installed, dap = pcall(require, 'dap')
  if not is_installed then
    vim.health.info('Without nvim-dap, `:Jtr debug` waits for a debugger of your own.')
  elseif dap.adapters['pwa-node'] or dap.adapters.node then
    vim.health.ok('nvim-dap has an adapter for js-debug')
  else
    vim.health.warn('nvim-dap has no `pwa-node` adapter', 'See :help jtr-debugging.')
  end
end

function M.check()
  vim.health.start('jtr')
  if vim.fn.has('nvim-0.12') == 0 then
    return vim.health.error('The plugin needs Neovim 0.12 or newer')
  end
  local options = require('jtr').options
  if not options then
    return vim.health.error('The plugin is not set up', "Call require('jtr').setup().")
  end
  check_program(options.cmd[1])
  for _, client in ipairs(vim.lsp.get_clients({ name = 'jtr' })) do
    vim.health.ok('Serving ' .. (client.root_dir or 'single files'))
  end
  check_debugger()
end

return M
