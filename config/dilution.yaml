title: A few vacant sites help cooperators
caption: >
  A 100 x 100 torus with four neighbours, no self-play and T = 1.4, where some sites stay empty for ever. Half of the players
  start as cooperators. Vacancies pin the fronts of defectors, until there are so many that they break the cooperators' clusters.
theme: Cooperation under chance, and in other games
source: {citation: 'Vainstein and Arenzon, arXiv:cond-mat/0107565', grade: abstract}
module: dilution
scenario:
  model: dilemma
  size: 100
  boundary: periodic
  neighbourhood: von_neumann
  self_interaction: false
  payoff: {T: 1.4}
  empty: vacant
  generations: 1000
vary:
  occupancy:
    values: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99, 1]
    set: {initial.cooperators: occupancy / 2, initial.defectors: occupancy / 2}
burn_in: 800
replicates: 10
figure:
  panels:
    - {kind: curves, y_label: fraction of cooperators among players}
    - {kind: snapshots, where: {occupancy: [0.5, 0.8, 0.93, 1]}}
