title: A population crashes, and mutation rescues it
caption: >
  A 64 x 64 torus with crossover and a mutation rate of 0.01, whose founders all lack genes 2 and 3. Their numbers crash. A
  run is rescued, to a density above 0.2 in generation 1000, if mutation finds those genes in time. The sequel was read only in
  part.
theme: Life with natural selection
source: {citation: 'The sequel to "Life" and the simulation of natural selection, habr.com/ru/articles/154387', grade: read}
module: life_evolution
scenario:
  model: life
  size: 64
  generations: 1000
  record_every: 10
  inheritance: crossover
  mutation: 0.01
  initial: {silent_genes: [2, 3]}
vary: {initial.active_genes: [3, 4, 5, 6]}
replicates: 40
