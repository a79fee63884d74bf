title: In public goods, a lattice lets cooperators live below the group's size
caption: >
  Groups of five on a torus, by the Fermi rule with noise 0.5, one cell at a time. In a well-mixed population, cooperators
  need a synergy factor r above 5. On the lattice they live beside defectors from about 3.75 to 5.5. The paper's methods
  could not be opened, so the rules are as they are commonly stated.
theme: More strategies, groups and networks
source: {citation: 'Szolnoki, Perc and Szabó, arXiv:0908.3763', grade: second-hand}
module: public_goods
scale: 'Reduced size: 100 x 100 for 5,000 generations, and coarse thresholds.'
scenario:
  model: public_goods
  generations: 5000
sweeps:
  curve:
    vary:
      r: [3.5, 3.7, 3.76, 3.8, 3.9, 4, 4.2, 4.5, 4.75, 5, 5.2, 5.35, 5.5, 5.8]
    burn_in: 2000
    replicates: 6
  cooperators appear: {threshold: {key: r, between: [3.5, 4.5], precision: 0.15}}
  defectors die out: {threshold: {key: r, between: [5, 6], precision: 0.3, strategy: defector}}
full:
  scenario: {size: 400, generations: 30000}
  sweeps:
    curve: {burn_in: 15000, replicates: 10}
    cooperators appear: {threshold: {precision: 0.01, budget: 2e12}}
    defectors die out: {threshold: {precision: 0.03, budget: 2e12}}
figure:
  labels: {r: 'synergy factor, r'}
  panels:
    - {kind: curves, where: {sweep: curve}, lines: [{x: 5, label: a well-mixed population's threshold}]}
    - {kind: snapshots, where: {r: [3.8, 4, 4.5, 5]}}
    - evidence
