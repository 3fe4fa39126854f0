# A JavaScript class, tested through a small Node driver. The queue has a planted fault: it
# reorders its items when it grows after its ring has wrapped.
#
#   statewise test examples/queue/queue.yaml
#   CORRECTED=1 statewise test examples/queue/queue.yaml
system:
  process: node ${here}/driver.mjs
  reset: '{"op": "reset", "args": {}}'

vars:
  items: []

ops:
  push:
    args: { item: int }
    do: items.push(item)
  shift:
    do: items.shift()
    output: old.items[0] ?? null
  peek:
    output: items[0] ?? null
  size:
    output: items.length
