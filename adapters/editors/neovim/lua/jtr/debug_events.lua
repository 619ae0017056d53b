-- Hears the runs that a debugger starts. They are no runs of the server, so each connects here.
local M = {}

local paths = {}
local run_count = 0

--- A stopped session kills jtr. These are the events that a cancelled run would have ended with.
local function missing_events(heard)
  local ending = { event = 'end', errors = 0 }
  for _, status in ipairs({ 'passed', 'failed', 'errored', 'skipped', 'todo', 'cancelled' }) do
    ending[status] = 0
  end
  local running = {}
  for _, event in ipairs(heard) do
    if event.event == 'end' then
      return {}
    elseif event.event == 'started' then
      running[event.id] = vim.tbl_extend('force', event, { event = 'result', status = 'cancelled' })
    elseif event.event == 'result' then
      running[event.id] = nil
      ending[event.status] = ending[event.status] + 1
    end
  end
  ending.cancelled = ending.cancelled + vim.tbl_count(running)
  return vim.list_extend(vim.tbl_values(running), { ending })
end

local function follow(connection, take)
  run_count = run_count + 1
  local run_id, rest, heard = 'debug:' .. run_count, '', {}
  connection:read_start(vim.schedule_wrap(function(_, text)
    local lines = vim.split(rest .. (text or ''), '\n', { plain = true })
    rest = table.remove(lines)
    local events = text and vim.tbl_map(vim.json.decode, lines) or missing_events(heard)
    vim.list_extend(heard, events)
    if not text then
      connection:close()
    end
    if #events > 0 then
      take({ runId = run_id, events = events })
    end
  end))
end

--- The `eventSocket` for the sessions of this client. `on_events` is as for `jtr/runEvents`.
function M.socket_for(client, on_events)
  if not paths[client.id] then
    local path = vim.fn.tempname()
    if vim.fn.has('win32') == 1 then
      path = [[\\.\pipe\jtr]] .. path:gsub('%W', '-')
    end
    local listener = assert(vim.uv.new_pipe())
    assert(listener:bind(path))
    assert(listener:listen(8, function()
      local connection = assert(vim.uv.new_pipe())
      listener:accept(connection)
      follow(connection, function(batch)
        on_events(client, batch)
      end)
    end))
    paths[client.id] = path
  end
  return paths[client.id]
end

return M
