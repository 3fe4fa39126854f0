# An office kitchen, where people often press E first, to clear what the last one left.
# Use it with: statewise reliability microwave.yaml --profile office.profile.yaml --trials 300
profile:
  lunch:
    steps: 4..10
    weights:
      Open: { D: 1 }
      Init: { A: 2, E: 1, D: 1 }
      Add: { A: 1, B: 2 }
      Run: { T: 3, D: 1 }
      Hold: { B: 1, E: 1 }
