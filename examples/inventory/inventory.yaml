# An HTTP service on PostgreSQL, with an invariant in SQL. It has a planted fault: a return of part
# of a sale puts all of the sale back in stock.
#
#   pip install 'psycopg[binary]'
#   export DATABASE_URL=postgres://postgres@localhost/postgres
#   statewise test examples/inventory/inventory.yaml
#   CORRECTED=1 statewise test examples/inventory/inventory.yaml
#
# The role must be able to create databases: statewise makes its own, and drops them at the end.
system:
  postgres: ${env.DATABASE_URL}
  prepare:
    - python3 ${here}/inventory.py migrate ${database}
  server: python3 ${here}/inventory.py serve ${database} ${port}
  ready: GET /health

vars:
  items: {} # by id: { name, stock }
  unreturned: {} # by the id of a sale: how many the customer still has

# Every sequence starts from a catalogue, which is made once.
preload: { steps: 3, weights: { add: 1 } }

ops:
  add:
    args: { name: text }
    request: POST /items
    json: { name: "${name}" }
    do: "items[out.json.id] = { name, stock: 0 }"
  restock:
    args: { item: { from: Object.keys(items) }, count: { min: 1, max: 20 } }
    request: POST /items/${item}/restock
    json: { count: "${count}" }
    do: items[item].stock += count
  sell:
    args: { item: { from: Object.keys(items) }, count: { min: 1, max: "items[item].stock" } }
    request: POST /items/${item}/sell
    json: { count: "${count}" }
    do: items[item].stock -= count; unreturned[out.json.id] = count
  oversell:
    args: { item: { from: Object.keys(items) } }
    request: POST /items/${item}/sell
    json: { count: "${items[item].stock + 1}" }
    status: 409
    readonly: true
  return:
    args: { sale: { from: Object.keys(unreturned) }, count: { min: 1, max: "unreturned[sale]" } }
    request: POST /sales/${sale}/return
    json: { count: "${count}" }
    do: unreturned[sale] -= count; items[out.json.item].stock += count
  show:
    args: { item: { from: Object.keys(items) } }
    request: GET /items/${item}
    readonly: true
    output: items[item]

observe:
  books: |
    sql(`select stock,
           (select coalesce(sum(count), 0) from deliveries where item = items.id) as delivered,
           (select coalesce(sum(count - returned), 0) from sales where item = items.id) as sold
         from items order by id`)

invariants:
  books_balance: seen.books.every(item => item.stock == item.delivered - item.sold)
