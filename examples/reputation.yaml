title: Cooperation against the worth of a good reputation
scenario: {model: reputation.py, size: 50, generations: 600}
vary:
  worth: {from: 0, to: 1.5, step: 0.125}
replicates: 3
figure: {labels: {worth: worth of a good reputation}}
