system:
  process: python3 ${here}/editor.py
  reset: '{"op": "reset", "args": {}}'

vars:
  versions: [""]
  at: 0

ops:
  type:
    args: { word: { regex: "[a-z]{1,3}" } }
    do: versions = [...versions.slice(0, at + 1), versions[at] + word]; at++
  backspace:
    when: versions[at] != ""
    do: versions = [...versions.slice(0, at + 1), versions[at].slice(0, -1)]; at++
  undo:
    do: at = Math.max(at - 1, 0)
  redo:
    do: at = Math.min(at + 1, versions.length - 1)
  show:
    output: "({ text: versions[at] })"
