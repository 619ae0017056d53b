-- A sign beside each test with its latest verdict. Signs are extmarks, so they move with edits.
local M = {}

local namespace = vim.api.nvim_create_namespace('jtr')

-- Where tests share a line, the highest priority shows. Diagnostics have 10 and up.
local KINDS = {
  skipped = { group = 'JtrSkipped', link = 'Comment', priority = 20 },
  passed = { group = 'JtrPassed', link = 'DiagnosticOk', priority = 21 },
  failed = { group = 'JtrFailed', link = 'DiagnosticError', priority = 22 },
  running = { group = 'JtrRunning', link = 'DiagnosticInfo', priority = 23 },
}
local KIND_OF_STATUS = { passed = 'passed', failed = 'failed', errored = 'failed' }

local texts = {}
--- By path, then by test: { id, run, kind, line, extmark }.
local files = {}

local function loaded_buffer(path)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_is_loaded(buffer) and vim.api.nvim_buf_get_name(buffer) == path then
      return buffer
    end
  end
end

local function draw(buffer, mark)
  if not buffer or mark.line >= vim.api.nvim_buf_line_count(buffer) then
    return
  end
  mark.extmark = vim.api.nvim_buf_set_extmark(buffer, namespace, mark.line, 0, {
    id = mark.extmark,
    sign_text = texts[mark.kind],
    sign_hl_group = KINDS[mark.kind].group,
    priority = KINDS[mark.kind].priority,
    invalidate = true,
  })
end

local function remove_marks(path, is_gone)
  local buffer = loaded_buffer(path)
  for key, mark in pairs(files[path] or {}) do
    if is_gone(mark) then
      files[path][key] = nil
      if buffer and mark.extmark then
        vim.api.nvim_buf_del_extmark(buffer, namespace, mark.extmark)
      end
    end
  end
end

local function set_mark(run, event, kind)
  local path = vim.uri_to_fname(event.uri)
  local key = event.id .. '\n' .. (event.project or '')
  files[path] = files[path] or {}
  local extmark = vim.tbl_get(files[path], key, 'extmark')
  files[path][key] =
    { id = event.id, run = run, kind = kind, line = event.range.start.line, extmark = extmark }
  draw(loaded_buffer(path), files[path][key])
end

local function add_ids(ids, nodes)
  for _, node in ipairs(nodes or {}) do
    ids[node.id] = true
    add_ids(ids, node.children)
  end
  return ids
end

--- The server's tree says which tests a file has. The verdicts of other tests go.
local function follow_tree(client, run, uri)
  local path = vim.uri_to_fname(uri)
  local function is_older(mark)
    return mark.run ~= run
  end
  if not vim.iter(vim.tbl_values(files[path] or {})):any(is_older) then
    return
  end
  client:request('jtr/file', { uri = uri }, function(_, file)
    local listed = add_ids({}, file and file.tests)
    remove_marks(path, function(mark)
      return is_older(mark) and not listed[mark.id]
    end)
  end)
end

--- The URIs of the files of each run under way.
local queued = {}

function M.take(client, batch)
  local run = batch.runId
  queued[run] = queued[run] or {}
  for _, event in ipairs(batch.events) do
    if event.event == 'queued' then
      table.insert(queued[run], event.uri)
    elseif event.event == 'end' then
      for _, uri in ipairs(queued[run]) do
        follow_tree(client, run, uri)
      end
      queued[run] = nil
    elseif event.event == 'started' and event.range then
      set_mark(run, event, 'running')
    elseif event.event == 'result' and event.range then
      set_mark(run, event, KIND_OF_STATUS[event.status] or 'skipped')
    end
  end
end

function M.clear()
  for path in pairs(files) do
    remove_marks(path, function()
      return true
    end)
  end
end

local function on_buffers(name, group, act)
  vim.api.nvim_create_autocmd(name, {
    group = group,
    callback = function(event)
      for _, mark in pairs(files[vim.api.nvim_buf_get_name(event.buf)] or {}) do
        act(event.buf, mark)
      end
    end,
  })
end

local function note_saved_line(buffer, mark)
  if mark.extmark then
    mark.line = vim.api.nvim_buf_get_extmark_by_id(buffer, namespace, mark.extmark, {})[1]
      or mark.line
  end
end

function M.setup(sign_texts)
  texts = sign_texts
  for _, kind in pairs(KINDS) do
    vim.api.nvim_set_hl(0, kind.group, { link = kind.link, default = true })
  end
  local group = vim.api.nvim_create_augroup('jtr.signs', {})
  on_buffers('BufReadPost', group, draw)
  on_buffers('BufWritePost', group, note_saved_line)
end

return M
