system:
  command: python3 ${here}/notes.py

vars:
  notes: {}
  trash: {}

ops:
  write:
    args: { name: [home, work, ideas], words: { regex: "[a-z]{1,3}" } }
    run: write ${name} ${words}
    do: notes[name] = words
  delete:
    args: { name: { from: Object.keys(notes) } }
    run: delete ${name}
    do: trash[name] = notes[name]; delete notes[name]
  restore:
    args: { name: { from: Object.keys(trash) } }
    run: restore ${name}
    do: notes[name] = trash[name]; delete trash[name]
  empty_trash:
    run: empty-trash
    do: trash = {}
  list:
    run: list
    output: notes
