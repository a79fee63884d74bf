title: A star amplifies selection, and regular graphs do not
caption: >
  One mutant of constant fitness r among 20 nodes of fitness 1, under birth-death updating. On every regular graph it fixes as
  often as in a well-mixed population. On a star, a fitter mutant fixes more often, and a less fit one less often. The paper's
  methods could not be opened, so the rules are as they are commonly stated.
theme: Fixation and thresholds
source: {citation: 'Lieberman, Hauert and Nowak, Nature 433, 312 (2005)', grade: second-hand}
module: amplifiers
scale: 'Reduced number: 20,000 trials at each point.'
scenario:
  model: game
  strategies: [mutant, resident]
  score: mean
  update: birth_death
  selection: 1
vary:
  graph:
    cases:
      ring: {network: {kind: ring, nodes: 20}}
      lattice: {size: [4, 5]}
      complete graph: {network: {kind: complete, nodes: 20}}
      star: {network: {kind: star, nodes: 20}}
  r:
    values: [0.9, 1, 1.1, 1.3]
    set: {payoff.mutant.mutant: r, payoff.mutant.resident: r, payoff.resident.mutant: 1, payoff.resident.resident: 1}
fixation: {mutant: mutant, trials: 20000}
full: {fixation: {trials: 1000000}}
