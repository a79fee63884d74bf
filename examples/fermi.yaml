title: The Fermi rule, written as a rule of your own
scenario: {model: fermi.py, size: 60, generations: 1000}
vary:
  payoff.defector.cooperator: {from: 1, to: 1.05, step: 0.01}
replicates: 4
figure: {labels: {payoff.defector.cooperator: 'temptation, b'}}
