# One version of sqlite-utils tested against another, so the model expects no outputs of its own.
# 3.35 renumbers rowids when it transforms a table; 3.35.1 does not.
#
#   python3 -m venv old && old/bin/pip install sqlite-utils==3.35
#   python3 -m venv new && new/bin/pip install sqlite-utils==3.35.1
#   statewise test examples/sqlite-utils/against.yaml --steps 600 \
#     --command old/bin/sqlite-utils --against new/bin/sqlite-utils
system:
  command: sqlite-utils
  sqlite: data.db # compared by content, so that a rewritten file is not taken for a new state

setup: [create]

ops:
  create:
    weight: 0
    run: create-table data.db items name text
  insert:
    args: { name: text }
    run: insert data.db items -
    stdin: ${{name}}
  delete:
    args: { rowid: { min: 1, max: 3 } }
    run: query data.db "delete from items where rowid = :id" --param id ${rowid}
  transform:
    run: transform data.db items --not-null name
  list:
    run: query data.db "select rowid, name from items order by rowid"
    readonly: true
