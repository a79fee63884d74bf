title: When the rule changes, the genes follow it
caption: >
  The text wonders whether green would still win if the rules changed with time. Here a population evolves under Conway's rule,
  with crossover and mutation, until generation 500. The rule then stays, or gains a birth count, or moves its survival counts
  towards solitude or towards company. In generation 1500 Conway's rule returns. Green wins only while
  cells survive with two or three neighbours: the winning genes are the counts that survive, and they change back with the rule.
  A sudden move towards company can also end the population; the curves follow the runs that still thrive at the end.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: ours}
module: life_changing_rules
scenario: {model: life, size: 64, generations: 2500, record_every: 25, inheritance: crossover, mutation: 0.01}
vary:
  interlude:
    cases:
      B3/S23: {}
      B36/S23: {rule: {0: B3/S23, 500: B36/S23, 1500: B3/S23}}
      B3/S12: {rule: {0: B3/S23, 500: B3/S12, 1500: B3/S23}}
      B3/S345: {rule: {0: B3/S23, 500: B3/S345, 1500: B3/S23}}
replicates: 20
