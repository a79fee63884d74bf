title: Clusters change abruptly at T = 9/5
caption: >
  Cluster sizes in the steady state on a torus, just below and just above T = 9/5, in bins that double in width. Below,
  one cluster of cooperators spans the lattice, and grows with it. Above, the defectors span it, and the cooperators
  are broken into islands whose sizes do not depend on the lattice. Where an interval reaches zero, only its upper half
  is drawn.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Kolotev, Malyutin, Burovski, Krashakov and Shchur, arXiv:1711.03922', grade: abstract}
module: nowak_may_clusters
scenario: {model: dilemma, boundary: periodic, generations: 400}
vary:
  payoff.T: [1.79, 1.81]
  size: [100, 200, 400]
replicates: 10
burn_in: 200
figure:
  panels:
    - - kind: cluster_sizes
        where: {payoff.T: 1.79}
        title: Cooperators, T = 1.79
        y_range: &range [1.0e-12, 0.1]
        notes: &spanning [{x: 20000, y: 1.0e-5, text: one cluster spans each lattice}]
      - {kind: cluster_sizes, where: {payoff.T: 1.81}, title: 'Cooperators, T = 1.81', y_range: *range}
    - - {kind: cluster_sizes, of: defector, where: {payoff.T: 1.79}, title: 'Defectors, T = 1.79', y_range: *range}
      - {kind: cluster_sizes, of: defector, where: {payoff.T: 1.81}, title: 'Defectors, T = 1.81', y_range: *range, notes: *spanning}
