title: Q-learners in the weak dilemma
scenario: {model: q_learning.py, size: 40, generations: 3000}
vary:
  payoff.defector.cooperator: {from: 1, to: 2, step: 0.2}
replicates: 3
figure: {labels: {payoff.defector.cooperator: 'temptation, b'}}
