-- Sends the requests of a file in turn. Each line is: method, path, token and body, parted by tabs.
local requests, threads = {}, {}
sent, total, failed = 0, 0, 0

function setup(thread) table.insert(threads, thread) end

function init(args)
  for line in io.lines(args[1]) do
    local method, path, token, body = line:match("^(%u+)\t([^\t]*)\t([^\t]*)\t(.*)$")
    local headers = { ["Content-Type"] = "application/json" }
    if token ~= "" then headers["Authorization"] = "Bearer " .. token end
    requests[#requests + 1] = wrk.format(method, path, headers, body ~= "" and body or nil)
  end
  total = #requests
  -- Reading the replies slows wrk down, so it is asked for.
  if args[2] == "inspect" then
    response = function(_, _, body)
      if body:find('"errors"', 1, true) then failed = failed + 1 end
    end
  end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % total + 1]
end

function done(summary, latency)
  local e, thread = summary.errors, threads[1]
  print(string.format('{"perSecond":%f,"p50":%f,"p99":%f,"sent":%d,"failed":%d}',
    summary.requests / summary.duration * 1e6, latency:percentile(50) / 1000, latency:percentile(99) / 1000,
    thread:get("sent"), thread:get("failed") + e.connect + e.read + e.write + e.status + e.timeout))
end
