title: Without self-play, a small cost is enough to end cooperation
caption: >
  The donation game, T = 1 + r and S = -r, on a torus with four neighbours, by the Fermi rule with noise 0.1, one cell at a time.
  The threshold lies between the last r at which their density levels off, and the first at which its fall steepens.
theme: Cooperation under chance, and in other games
source: {citation: 'The game of Hauert and Szabó (2005)', grade: ours}
module: hauert_szabo_2005
scale: 'Reduced size: 150 x 150 for 6,000 generations, and a coarse threshold.'
scenario:
  model: dilemma
  boundary: periodic
  neighbourhood: von_neumann
  self_interaction: false
  update: fermi
  timing: random_sequential
  initial: {cooperators: 0.5}
  size: 150
  generations: 6000
sweeps:
  curve:
    vary:
      r:
        values: [0, 0.005, 0.01, 0.015, 0.018, 0.019, 0.02, 0.022, 0.025, 0.03]
        set: &game {payoff.T: 1 + r, payoff.S: -r}
    burn_in: 3000
    replicates: 4
  threshold:
    threshold: {key: r, between: [0, 0.04], precision: 0.004, set: *game}
full:
  scenario: {size: 400, generations: 50000}
  sweeps:
    curve: {burn_in: 20000, replicates: 10}
    threshold: {threshold: {precision: 0.0003, budget: 2e12}}
figure:
  labels: {r: 'ratio of cost to net benefit, r'}
  panels:
    - [{kind: curves, where: {sweep: curve}}, {kind: evidence, where: {sweep: threshold}}]
    - {kind: snapshots, where: {r: [0, 0.01, 0.018, 0.02]}}
