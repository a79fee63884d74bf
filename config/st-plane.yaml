title: The update rule decides what space does for cooperation
caption: >
  Every symmetric two-by-two game with R = 1 and P = 0, on a torus with eight neighbours and no self-play, from half
  cooperators. The quadrants are harmony (upper left), snowdrift (upper right), stag hunt (lower left) and the Prisoner's
  Dilemma (lower right). Only imitation of the best keeps many cooperators in the last.
theme: Cooperation under chance, and in other games
source: {citation: 'Roca, Cuesta and Sánchez, arXiv:0806.1649', grade: abstract}
module: st_plane
keep: tables
scale: 'Reduced size: three runs of 50 x 50 for 500 generations at each point.'
scenario:
  model: dilemma
  boundary: periodic
  self_interaction: false
  initial: {cooperators: 0.5}
  size: 50
  generations: 500
  record_every: 10000
vary:
  update: [best, replicator]
  payoff.S: {from: -1, to: 1, step: 0.05}
  payoff.T: {from: 0, to: 2, step: 0.05}
burn_in: 400
replicates: 3
full: {scenario: {size: 100, generations: 10000}, burn_in: 9000, replicates: 10}
figure:
  labels: {best: Imitate the best, replicator: Replicator rule}
  panels:
    - kind: phase_diagram
      x: payoff.T
      y: payoff.S
      notes:
        - {x: 0.5, y: 0.85, text: harmony}
        - {x: 1.5, y: 0.85, text: snowdrift}
        - {x: 0.5, y: -0.85, text: stag hunt}
        - {x: 1.5, y: -0.85, text: Prisoner's Dilemma}
      lines: [{x: 1}, {y: 0}]
