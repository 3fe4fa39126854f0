# Tests the faulty controller. For the corrected one, add: --command examples/microwave/corrected.sh
system:
  command: ./microwave.sh

vars:
  timer: 0
  cooked: 0 # seconds since the magnetron came on
  total: 0 # seconds of all runs that have ended

functions: |
  function pass(seconds) {
    if (inState('Run')) { timer -= seconds; cooked += seconds }
  }

ops:
  A: # add ten seconds
    args: &wait
      # Seconds since the last signal. A running timer would send T first.
      wait: { min: 0, max: "inState('Run') ? timer - 1 : 9" }
    before: pass(wait)
    run: A ${wait}
    do: timer += 10
    output: total
  B: # start
    { args: *wait, before: pass(wait), run: "B ${wait}", output: total }
  E: # stop, or clear
    { args: *wait, before: pass(wait), run: "E ${wait}", output: total }
  D: # the door moves
    { args: *wait, before: pass(wait), run: "D ${wait}", output: total }
  T: # the timer reaches zero
    { when: inState('Run'), before: pass(timer), run: T, output: total }

# A signal that has no transition here is still sent, and must change nothing.
parallel:
  Door:
    states:
      Closed: { holds: "!seen.oven?.open", on: { D: Open } }
      Open: { holds: "!!seen.oven?.open", on: { D: Closed } }
  Cooker:
    states:
      Init:
        entry: timer = 0
        on: { A: Add }
      Add:
        on:
          A:
          B: { when: inState('Closed'), to: Run }
          E: Init
      Run:
        exit: total += cooked; cooked = 0
        on: { A: , E: Hold, D: Hold, T: Init }
      Hold:
        on:
          A: Add
          B: { when: inState('Closed'), to: Run }
          E: Init

observe:
  oven: json('oven.json')
invariants:
  off_while_open: "!(inState('Open') && seen.oven.magnetron)"

# A household, for `statewise reliability`. office.profile.yaml has users who meet the faults far more often.
profile:
  reheating:
    share: 90%
    steps: 4..10
    weights:
      Open: { D: 1 }
      Init: { A: 3, D: 1 }
      Add: { A: 1, B: 2 }
      Run: { T: 8, A: 1, D: 1 }
      Hold: { B: 1 }
  stirring:
    share: 10%
    steps: 6..12
    weights:
      Open: { D: 1 }
      Init: { A: 1 }
      Add: { A: 1, B: 2 }
      Run: { T: 2, D: 2, E: 1 }
      Hold: { B: 5, E: 1 }
