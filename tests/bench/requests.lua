-- wrk script: sends requests for a set time, and checks every reply.
-- Arguments: the two files that load.py wrote, the kind of traffic, and the seconds.

local ffi = require("ffi")
ffi.cdef [[
typedef struct { long seconds, nanoseconds; } timespec;
int clock_gettime(int clock, timespec *time);
]]
local CLOCK_MONOTONIC = 1
local time = ffi.new("timespec")

local function now()
    ffi.C.clock_gettime(CLOCK_MONOTONIC, time)
    return tonumber(time.seconds) + tonumber(time.nanoseconds) / 1e9
end

local targets, answers, visitors = {}, {}, {}
local next_request
-- wrk does not say which request a reply is for, so a reply must match one that is in flight.
local in_flight = {}
local sent, duration, started = 0, 0, nil
local is_over = false
-- Globals, so that done() can read them.
right, wrong, seconds = 0, 0, 0

local BASE62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

local function random_code(length)
    local bytes = {}
    for i = 1, length do
        bytes[i] = BASE62:byte(math.random(62))
    end
    return string.char(unpack(bytes))
end

local function visit(index)
    return answers[index], "GET /" .. targets[index] .. " HTTP/1.1\r\n"
        .. visitors[sent % #visitors + 1] .. "\r\n"
end

-- Each returns the right answer and the request.
local KINDS = {
    -- The first link is as popular as the next two, which are as popular as the next four.
    ["log-uniform"] = function() return visit(math.floor((#answers + 1) ^ math.random())) end,
    uniform = function() return visit(math.random(#answers)) end,
    unknown = function()
        targets[1] = random_code(8)
        return visit(1)
    end,
    create = function()
        local body = "url=https://example.com/articles/" .. random_code(10) .. "&title=Article"
        return answers[1], "POST /" .. targets[1] .. " HTTP/1.1\r\n" .. visitors[1]
            .. "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: " .. #body
            .. "\r\n\r\n" .. body
    end,
}

function init(arguments)
    for line in io.lines(arguments[1]) do
        local code, answer = line:match("([^\t]*)\t(.*)")
        targets[#targets + 1] = code
        answers[#answers + 1] = answer
        in_flight[answer] = 0
    end
    for line in io.lines(arguments[2]) do
        visitors[#visitors + 1] = line:gsub("\t", "\r\n") .. "\r\n"
    end
    next_request = assert(KINDS[arguments[3]])
    duration = tonumber(arguments[4])
    math.randomseed(now())
    collectgarbage()
end

function request()
    sent = sent + 1
    if sent % 32 == 0 and not is_over then
        started = started or now()
        seconds = now() - started
        is_over = seconds >= duration
    end
    -- A request that never ends idles its connection, so that wrk stops with none in flight and
    -- every redirect that was served has been counted here.
    if is_over then
        return "GET /"
    end
    local answer, text = next_request()
    in_flight[answer] = in_flight[answer] + 1
    return text
end

function response(status, headers)
    local answer = (status == 302 or status == 301) and headers["Location"] or tostring(status)
    local waiting = in_flight[answer]
    if waiting and waiting > 0 then
        in_flight[answer] = waiting - 1
        right = right + 1
    else
        wrong = wrong + 1
    end
end

local only_thread

function setup(thread)
    only_thread = thread
end

function done(summary, latency)
    local errors = summary.errors
    print(string.format('{"replies": %d, "wrong": %d, "seconds": %f, "p99_ms": %f}',
        only_thread:get("right"),
        only_thread:get("wrong") + errors.connect + errors.read + errors.write + errors.timeout,
        only_thread:get("seconds"), latency:percentile(99) / 1000))
end
