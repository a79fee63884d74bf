title: The outcome changes only where two scores can tie
caption: >
  A cooperator scores a whole number up to 9, and a defector T times a whole number up to 8. So the rule changes only where
  T is a ratio of the two, and each interval between such ratios is one regime. Each is run at two values of T, from the same
  starts, and so is each ratio itself. 200 x 200 cells with fixed edges, from 10% defectors.
theme: "Cooperation in space: Nowak and May"
source: {citation: 'Nowak and May, Nature 359, 826 (1992)', grade: read}
module: nowak_may_regimes
keep: tables
scenario: {model: dilemma, size: 200, generations: 300, record_every: 300}
replicates: 6
burn_in: 200
sweeps:
  between:
    vary:
      payoff.T: [1.01, 1.12, 1.13, 1.14, 1.145, 1.165, 1.17, 1.195, 1.205, 1.245, 1.255, 1.28, 1.29, 1.33, 1.34, 1.395,
                 1.405, 1.495, 1.505, 1.595, 1.605, 1.66, 1.67, 1.745, 1.755, 1.795, 1.805, 1.99]
  ties:
    vary:
      payoff.T: [9/8, 8/7, 7/6, 6/5, 5/4, 9/7, 4/3, 7/5, 3/2, 8/5, 5/3, 7/4, 9/5]
