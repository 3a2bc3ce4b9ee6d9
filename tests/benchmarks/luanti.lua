-- The scenes that luanti.py times. The world is dark, so Luanti is not charged for lighting.
local mt = minetest
local function option(name) return mt.settings:get("peer_" .. name) end
local SIZE, TOP = tonumber(option("size")), tonumber(option("top"))
local function at(x, y, z) return {x = x, y = y, z = z} end

mt.register_node("peer:stone", {})
mt.register_node("peer:sand", {})
for _, kind in ipairs({"source", "flowing"}) do
  mt.register_node("peer:" .. kind, {
    drawtype = kind == "source" and "liquid" or "flowingliquid",
    paramtype = "light", paramtype2 = kind == "flowing" and "flowingliquid" or "none",
    walkable = false, buildable_to = true, liquidtype = kind, liquid_viscosity = 1,
    liquid_alternative_source = "peer:source", liquid_alternative_flowing = "peer:flowing",
  })
end
mt.register_alias("mapgen_stone", "peer:stone")
mt.register_alias("mapgen_water_source", "peer:source")
mt.register_alias("mapgen_river_water_source", "peer:source")
local id = mt.get_content_id
local generated = 0
mt.register_on_generated(function(a, b)
  generated = generated + (b.x - a.x + 1) * (b.y - a.y + 1) * (b.z - a.z + 1)
end)

-- A scene is a coroutine that is resumed once per server step.
local steps = 0
local function wait(n) for _ = 1, n do coroutine.yield() end end

local function emerge(lo, hi)
  local done = false
  mt.emerge_area(lo, hi, function(_, _, left) done = done or left == 0 end)
  while not done do wait(1) end
end

local function idle_per_step()
  wait(10)
  collectgarbage()
  local start = os.clock()
  wait(20)
  return (os.clock() - start) / 20
end

local function timed(idle, work)
  collectgarbage()
  local start, first = os.clock(), steps
  work()
  local gross, n = os.clock() - start, steps - first
  return {cpu_s = gross - idle * n, idle_cpu_s = idle * n, steps = n}
end

local function read(lo, hi)
  local vm = mt.get_voxel_manip()
  local a, b = vm:read_from_map(lo, hi)
  return vm, VoxelArea:new({MinEdge = a, MaxEdge = b}), vm:get_data()
end

local function build_floor(size)
  local lo, hi = at(-1, 0, -1), at(size, TOP + 1, size)
  emerge(lo, hi)
  local vm, area, data = read(lo, hi)
  local stone = id("peer:stone")
  for z = -1, size do for x = -1, size do
    data[area:index(x, 0, z)] = stone
    if x < 0 or z < 0 or x == size or z == size then data[area:index(x, 1, z)] = stone end
  end end
  vm:set_data(data)
  vm:write_to_map(false)
  assert(mt.get_node_light(at(4, 4, 4), 0.5) == 0, "wrong light")
  for z = -16, size, 16 do for y = 0, TOP, 16 do for x = -16, size, 16 do
    assert(mt.forceload_block(at(x, y, z), true))
  end end end
end

-- The number of cells holding either of two nodes, and an order-free checksum of their places.
local function census(size, name_a, name_b)
  local _, area, data = read(at(-1, 0, -1), at(size, TOP + 1, size))
  local a, b, count, sum = id(name_a), id(name_b), 0, 0
  for z = -1, size do for y = 0, TOP + 1 do
    local row = area:index(0, y, z)
    for x = -1, size do
      local c = data[row + x]
      if c == a or c == b then
        local k = (x * 7919 + y * 104729 + z * 1299709) % 1000003
        count, sum = count + 1, (sum + k * k) % 1000000007
      end
    end
  end end
  return count, sum
end

local scenes = {}

function scenes.springs()
  build_floor(SIZE)
  local idle = idle_per_step()
  -- A callback on liquid changes would cost more than the flow itself, so the end is found by
  -- watching the outermost and innermost cells of the first and last pool, and checked afterwards.
  local far = SIZE - 8
  local probes = {at(0, 1, 8), at(8, 1, 0), at(8, 1, 8), at(far - 4, 1, far - 4),
                  at(far + 4, 1, far + 4), at(far, 1, far), at(far, 2, far)}
  local function phase(node, want_wet)
    local result = timed(idle, function()
      for z = 8, SIZE - 1, 16 do for x = 8, SIZE - 1, 16 do
        mt.set_node(at(x, TOP, z), {name = node})
      end end
      local calm = 0
      while calm < 4 do
        wait(1)
        calm = calm + 1
        for _, p in ipairs(probes) do
          if (mt.get_node(p).name ~= "air") ~= want_wet then calm = 0 end
        end
      end
    end)
    result.wet, result.checksum = census(SIZE, "peer:source", "peer:flowing")
    return result
  end
  local rounds = {}
  for i = 1, tonumber(option("rounds")) do
    local flow = phase("peer:source", true)
    rounds[i] = {flow = flow, drain = phase("air", false)}
  end
  return rounds
end

function scenes.mapgen()
  local idle = idle_per_step()
  local result = timed(idle, function() emerge(at(-192, -112, -192), at(207, 47, 207)) end)
  result.nodes = generated
  return result
end

function scenes.fill()
  local lo, hi = at(0, 0, 0), at(99, 99, 99)
  emerge(lo, hi)
  local rounds = {}
  for i = 1, 5 do
    local node = i % 2 == 1 and id("peer:stone") or id("peer:sand")
    rounds[i] = timed(0, function()
      local vm, area, data = read(lo, hi)
      for z = 0, 99 do for y = 0, 99 do
        local row = area:index(0, y, z)
        for x = 0, 99 do data[row + x] = node end
      end end
      vm:set_data(data)
      vm:write_to_map(false)
    end).cpu_s
    wait(1)
  end
  return rounds
end

local script = coroutine.create(function()
  local text = mt.write_json(scenes[option("scene")]())
  mt.safe_file_write(mt.get_worldpath() .. "/result.json", text)
  mt.request_shutdown()
end)
mt.register_globalstep(function()
  steps = steps + 1
  if coroutine.status(script) == "suspended" then assert(coroutine.resume(script)) end
end)
