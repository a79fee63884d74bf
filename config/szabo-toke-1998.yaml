title: Under noise, cooperators fade continuously between two absorbing states
caption: >
  A torus with four neighbours and self-play, where one cell at a time copies a random neighbour by the Fermi rule. The lower
  panels are the evidence for three thresholds: the minority's density levels off where it survives, and falls ever more
  steeply where it dies.
theme: Cooperation under chance, and in other games
source: {citation: 'Szabó and Tőke, Physical Review E 58, 69 (1998), arXiv:cond-mat/9710096', grade: abstract}
module: szabo_toke_1998
scale: 'Reduced size: 100 x 100 for 3,000 generations, and coarse thresholds.'
scenario:
  model: dilemma
  boundary: periodic
  neighbourhood: von_neumann
  update: fermi
  timing: random_sequential
  initial: {cooperators: 0.5}
sweeps:
  curves:
    scenario: {size: 100, generations: 3000}
    vary: {noise: [0.1, 0.5], payoff.T: {from: 1.1, to: 1.9, step: 0.05}}
    burn_in: 1000
    replicates: 3
  cooperators die at noise 0.1:
    scenario: {noise: 0.1}
    threshold: {key: payoff.T, between: [1.7, 2], precision: 0.02}
  defectors appear at noise 0.5:
    scenario: {noise: 0.5}
    threshold: {key: payoff.T, between: [1.1, 1.4], precision: 0.02, strategy: defector}
  cooperators die at noise 0.5:
    scenario: {noise: 0.5}
    threshold: {key: payoff.T, between: [1.5, 1.8], precision: 0.02}
full:
  sweeps:
    curves: {scenario: {size: 400, generations: 50000}, burn_in: 20000, replicates: 10}
    cooperators die at noise 0.1: &fine {threshold: {precision: 0.001, budget: 2e12}}
    defectors appear at noise 0.5: *fine
    cooperators die at noise 0.5: *fine
figure:
  panels:
    - {kind: curves, where: {sweep: curves}}
    - evidence
