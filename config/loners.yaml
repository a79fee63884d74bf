title: Loners keep cooperation alive under high temptations
caption: >
  The dilemma with R = 1, T = b and S = P = 0 on a torus with four neighbours, by the Fermi rule with noise 0.1. A loner, and
  whoever meets one, gets 0.3. With no loners, cooperators die out just above b = 1. The paper's methods could not be opened,
  so the rules are as they are commonly stated.
theme: More strategies, groups and networks
source: {citation: 'Szabó and Hauert (2002)', grade: second-hand}
module: loners
scale: 'Reduced size: 100 x 100 for 3,000 generations.'
scenario:
  model: game
  generations: 3000
vary:
  payoff.defector.cooperator: [1, 1.02, 1.04, 1.06, 1.1, 1.2, 1.35, 1.5, 1.75, 2]
sweeps:
  with loners:
    scenario:
      strategies: [cooperator, defector, loner]
      payoff: [[1, 0, 0.3], [1.5, 0, 0.3], [0.3, 0.3, 0.3]]
  without:
    scenario: {payoff: [[1, 0], [1.5, 0]]}
replicates: 5
full: {scenario: {size: 400, generations: 20000}, replicates: 10}
figure:
  labels: {payoff.defector.cooperator: 'temptation, b', without: with no loners}
  panels:
    - {kind: curves, each: sweep}
    - {kind: snapshots, where: {sweep: with loners, payoff.defector.cooperator: [1.02, 1.1, 1.5, 2]}}
