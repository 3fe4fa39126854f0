"""Notes with a trash can, as a command that keeps them in its folder.

The planted fault: deleting a note whose name is in the trash already keeps the older text.
It shows after: write, delete, write, delete, restore, list.
"""

import json
import sys
from pathlib import Path

store = Path("notes.json")
notes, trash = json.loads(store.read_text() if store.exists() else "[{}, {}]")

match sys.argv[1:]:
    case "write", name, text:
        notes[name] = text
    case "delete", name:
        trash.setdefault(name, notes.pop(name))
    case "restore", name:
        notes[name] = trash.pop(name)
    case ["empty-trash"]:
        trash.clear()
    case ["list"]:
        print(json.dumps(notes))
        sys.exit()
    case _:
        sys.exit("unknown command")

store.write_text(json.dumps([notes, trash], sort_keys=True))
