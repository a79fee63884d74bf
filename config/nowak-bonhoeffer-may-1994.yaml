title: Cooperators and defectors coexist under chance, and without a common clock
caption: >
  An 80 x 80 torus in generation 200. A cell copies a player in sight with a weight of its score to the power m; with m = 0
  the scores do not matter, and "best" is the limit of large m. Temptation rises from left to right.
theme: Cooperation under chance, and in other games
source: {citation: 'Nowak, Bonhoeffer and May, PNAS 91, 4877 (1994)', grade: second-hand}
module: nowak_bonhoeffer_may_1994
scenario: {model: dilemma, size: 80, boundary: periodic, generations: 200, update: proportional, initial: {cooperators: 0.5}}
vary:
  timing: [synchronous, random_sequential]
  m:
    cases:
      '0': {exponent: 0}
      '0.5': {exponent: 0.5}
      '1': {exponent: 1}
      '10': {exponent: 10}
      '20': {exponent: 20}
      '100': {exponent: 100}
      best: {update: best}
  payoff.T: [1.05, 1.13, 1.16, 1.35, 1.42, 1.55, 1.71, 1.77, 1.9, 2.01]
replicates: 3
burn_in: 150
figure:
  labels: {synchronous: at once, random_sequential: in turn, best: m = best}
  panels:
    - {kind: phase_diagram, x: payoff.T, y: m}
    - {kind: snapshots, where: {m: [0, 1, 20, best]}, each: [timing, m, payoff.T], colouring: nowak_may}
