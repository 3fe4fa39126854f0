# A Python library, tested through a small driver. tinydb 4.0.0.post1 overwrites a record after
# the database is reopened; 4.1.0 does not.
#
#   pip install tinydb==4.0.0.post1
#   statewise test examples/tinydb/tinydb.yaml
system:
  process: python3 ${here}/tinydb_driver.py
  reset: '{"op": "reset", "args": {}}'

vars:
  records: []

ops:
  insert:
    args: { name: text }
    do: "records.push({ id: out.json, name })"
  update:
    args: { id: { from: records.map(record => record.id) }, name: text }
    do: records.find(record => record.id == id).name = name
  remove:
    args: { id: { from: records.map(record => record.id) } }
    do: records = records.filter(record => record.id != id)
  search:
    args: { name: text }
    output: records.filter(record => record.name == name).map(record => record.id)
  all:
    output: records
  len:
    output: records.length
  reopen: {}
