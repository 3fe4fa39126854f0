# Tests the faulty controller. For the corrected one, add: --command examples/microwave/corrected.sh
system:
  command: ./microwave.sh

vars:
  running: false
  open: false
  timer: 0
  cooked: 0 # seconds since the magnetron came on
  total: 0 # seconds of all runs that have ended

functions: |
  function pass(seconds) {
    if (running) { timer -= seconds; cooked += seconds }
  }
  function stop() {
    total += cooked; cooked = 0; running = false
  }

ops:
  A: # add ten seconds
    args: &wait
      # Seconds since the last signal. A running timer would send T first.
      wait: { min: 0, max: "running ? timer - 1 : 9" }
    before: pass(wait)
    run: A ${wait}
    do: timer += 10
    output: total
  B: # start
    args: *wait
    before: pass(wait)
    run: B ${wait}
    do: if (!open && timer > 0) running = true
    output: total
  E: # stop, or clear
    args: *wait
    before: pass(wait)
    run: E ${wait}
    do: if (running) stop(); else timer = 0
    output: total
  D: # the door moves
    args: *wait
    before: pass(wait)
    run: D ${wait}
    do: stop(); open = !open
    output: total
  T: # the timer reaches zero
    when: running
    before: pass(timer)
    run: T
    do: stop()
    output: total

observe:
  magnetron: json('oven.json')?.magnetron ?? false
invariants:
  off_while_open: "!(open && seen.magnetron)"
