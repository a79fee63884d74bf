title: In the snowdrift game, space often inhibits cooperation
caption: >
  The snowdrift game, T = 1 + r and S = 1 - r, on four periodic lattices of about 10,000 sites with no self-play, by the
  replicator rule, one cell at a time. A well-mixed population settles at 1 - r. A lattice does better only when the cost r
  is small. The bump at r = 0.75 with four neighbours is real: there a pair of cooperators ties exactly with its defectors.
theme: Cooperation under chance, and in other games
source: {citation: 'Hauert and Doebeli, Nature 428, 643 (2004)', grade: second-hand}
module: hauert_doebeli_2004
scale: 'Reduced length: 1,000 generations.'
scenario:
  model: dilemma
  boundary: periodic
  self_interaction: false
  update: replicator
  timing: random_sequential
  initial: {cooperators: 0.5}
  size: 100
  generations: 1000
vary:
  neighbours:
    cases:
      three: {network: {kind: honeycomb, size: 71}, size: null, boundary: null}
      four: {neighbourhood: von_neumann}
      six: {neighbourhood: hexagonal}
      eight: {neighbourhood: moore}
  r:
    values: {from: 0.05, to: 0.95, step: 0.05}
    set: {payoff.T: 1 + r, payoff.S: 1 - r}
burn_in: 500
replicates: 4
full: {scenario: {generations: 10000}, burn_in: 9000, replicates: 20}
