title: Hubs favour cooperators, unless scores are averaged
caption: >
  The dilemma with R = 1, T = b and S = P = 0 on Barabási-Albert networks of mean degree 4, by the replicator rule, all nodes
  at once. Each replicate has its own network. A hub's summed score is high because it plays many games; its mean score is
  not. The paper's methods could not be opened, so the rules are as they are commonly stated.
theme: More strategies, groups and networks
source: {citation: 'Santos and Pacheco (2005)', grade: second-hand}
module: scale_free
scale: 'Reduced size: 4,000 nodes for 6,000 generations.'
scenario:
  model: dilemma
  network: {kind: barabasi_albert, nodes: 4000, degree: 4}
  self_interaction: false
  update: replicator
  initial: {cooperators: 0.5}
  generations: 6000
vary:
  score: [sum, mean]
  payoff.T: [1, 1.1, 1.2, 1.5, 1.8, 2]
burn_in: 5000
replicates: 24
full: {scenario: {network: {nodes: 10000}, generations: 11000}, burn_in: 10000, replicates: 100}
figure:
  labels: {payoff.T: 'temptation, b', sum: summed scores, mean: averaged scores}
  panels:
    - curves
    - - {kind: snapshots, where: {score: sum, payoff.T: [1.2, 1.8]}, title: '{score}, b = {payoff.T}'}
      - {kind: snapshots, where: {score: mean, payoff.T: [1.2, 1.8]}, title: '{score}, b = {payoff.T}'}
