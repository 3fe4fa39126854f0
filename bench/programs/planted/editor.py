"""A line of text with undo and redo, over the line protocol.

The planted fault: `backspace` keeps what could be redone, which every edit should forget.
It shows after: type, type, undo, backspace, redo, show.
"""

import json
import sys
from typing import Any


class Editor:
    def __init__(self) -> None:
        self.text = ""
        self.past: list[str] = []
        self.future: list[str] = []

    def run(self, op: str, args: dict[str, Any]) -> object:
        match op:
            case "type":
                self.past.append(self.text)
                self.text += args["word"]
                self.future.clear()
            case "backspace" if self.text:
                self.past.append(self.text)
                self.text = self.text[:-1]
            case "undo" if self.past:
                self.future.append(self.text)
                self.text = self.past.pop()
            case "redo" if self.future:
                self.past.append(self.text)
                self.text = self.future.pop()
            case "show":
                return {"text": self.text}
        return None


editor = Editor()
for line in sys.stdin:
    step = json.loads(line)
    if step["op"] == "reset":
        editor = Editor()
    print(json.dumps(editor.run(**step)), flush=True)
