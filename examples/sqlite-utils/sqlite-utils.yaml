# sqlite-utils 3.35 renumbers rowids when it transforms a table; 3.35.1 does not.
#
#   pip install sqlite-utils==3.35
#   statewise test examples/sqlite-utils/sqlite-utils.yaml --steps 600
#
# A step starts Python, so the budget is given in steps: the default 30 s may hold too few.
system:
  command: sqlite-utils

vars:
  rows: []

setup: [create]

ops:
  create:
    weight: 0
    run: create-table data.db items name text
  insert:
    args: { name: text }
    run: insert data.db items -
    stdin: ${{name}}
    do: "rows.push({ rowid: (rows.at(-1)?.rowid ?? 0) + 1, name })"
  delete:
    args: { rowid: { from: rows.map(row => row.rowid) } }
    run: query data.db "delete from items where rowid = :id" --param id ${rowid}
    do: rows = rows.filter(row => row.rowid != rowid)
  transform:
    run: transform data.db items --not-null name
  list:
    run: query data.db "select rowid, name from items order by rowid"
    readonly: true
    output: rows
