# A statewise model. This one tests a notebook made of `sh` and a file, so that it runs anywhere.
# Put your own program and operations in its place, and run: statewise test THIS-FILE

system:
  # One process a step, in an empty scratch folder that holds all its state.
  # For example: ./todo --file todo.json    or    python3 ${here}/todo.py
  command: sh -c

# What the program should remember. Expressions are JavaScript.
vars:
  notes: []

# Operations alone are enough to find crashes and hangs. The rest says what is right.
ops:
  add:
    # Kinds: int, float, bool, text, [a, b], {min, max}, {regex}, {from: EXPR}, {list: KIND, max}
    args: { note: [milk, eggs] }
    when: notes.length < 3
    # Words added to the command. A value stays one argument, and no shell is involved
    # unless, as here, the program is one.
    run: ['echo "$1" >> notes.txt', add, '${note}']
    do: notes.push(note)

  clear:
    run: ['rm -f notes.txt']
    do: notes = []

  list:
    run: ['if test -f notes.txt; then cat notes.txt; fi']
    readonly: true
    # The one right output. Where several are right, write a condition: `expect: out.text != ''`.
    output: notes.join('\n')

# A look at the program's real state, and what must hold after every step.
observe:
  saved: file('notes.txt')
invariants:
  kept: (seen.saved == null) == (notes.length == 0)
