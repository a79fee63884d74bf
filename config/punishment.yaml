title: Punishers outlast the cooperators who do not punish
caption: >
  Public goods with four strategies. Moralists pay and punish those who do not; immoralists punish without paying. With
  (r, fine, cost) = (4.4, 0.1, 0.1), defectors lead, then cooperators, and at last moralists. With (3.5, 0.12, 0.005),
  moralists and immoralists live together. The paper's methods could not be opened, so the rules are as they are commonly
  stated.
theme: More strategies, groups and networks
source: {citation: 'Helbing, Szolnoki, Perc and Szabó, arXiv:1003.3165, figs. 2 and 3', grade: second-hand}
module: punishment
scale: 'Lattices of 100 x 100.'
scenario:
  model: public_goods
  strategies: [cooperator, defector, moralist, immoralist]
sweeps:
  costly: {scenario: {r: 4.4, fine: 0.1, punishment_cost: 0.1, generations: 10000}, burn_in: 9000}
  cheap: {scenario: {r: 3.5, fine: 0.12, punishment_cost: 0.005, generations: 15000}, burn_in: 14000}
replicates: 8
full: {scenario: {size: 200}, replicates: 20}
figure:
  labels: {costly: 'r = 4.4, fine 0.1, cost 0.1', cheap: 'r = 3.5, fine 0.12, cost 0.005'}
  panels:
    - {kind: time_course, each: sweep, log_x: true}
    - - {kind: snapshots, where: {sweep: costly}, generations: [10, 70, 10000], title: 'r = 4.4, at {generation}'}
      - {kind: snapshots, where: {sweep: cheap}, title: 'r = 3.5, at {generation}'}
