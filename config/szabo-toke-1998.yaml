title: Under noise, cooperators fade continuously between two absorbing states
caption: >
  A torus with four neighbours and self-play, where one cell at a time copies a random neighbour by the Fermi rule. The lower
  panels look beside three thresholds. There the minority's share, to the power 1 / 0.583 that directed percolation
  predicts, falls along a straight line, which is followed to zero.
theme: Cooperation under chance, and in other games
source: {citation: 'Szabó and Tőke, Physical Review E 58, 69 (1998), arXiv:cond-mat/9710096', grade: abstract}
module: szabo_toke_1998
scale: 'Reduced size: 100 x 100 for 3,000 generations, and 200 x 200 for 10,000 beside the thresholds.'
scenario:
  model: dilemma
  boundary: periodic
  neighbourhood: von_neumann
  update: fermi
  timing: random_sequential
  initial: {cooperators: 0.5}
  size: 200
  generations: 10000
burn_in: 3000
replicates: 3
sweeps:
  curves:
    scenario: {size: 100, generations: 3000}
    vary: {noise: [0.1, 0.5], payoff.T: {from: 1.1, to: 1.9, step: 0.05}}
    burn_in: 1000
    replicates: 3
  cooperators die at 0.1: {vary: {noise: [0.1], payoff.T: [1.82, 1.83, 1.84]}}
  defectors appear at 0.5: {vary: {noise: [0.5], payoff.T: [1.275, 1.285, 1.295]}}
  cooperators die at 0.5: {vary: {noise: [0.5], payoff.T: [1.635, 1.645, 1.655]}}
full:
  scenario: {size: 400, generations: 50000}
  burn_in: 20000
  replicates: 10
  sweeps:
    curves: {scenario: {size: 400, generations: 50000}, burn_in: 20000, replicates: 10}
