title: Eight active genes are on the verge only from a sparse start, and nine die
caption: >
  The share of runs that thrive, by which we mean a density above 0.1 in generation 800, on a 50 x 50 torus. The text gives no
  starting density. Eight genes are on the verge from a sparse start, and thrive from a denser one. Nine die from either,
  though from the denser start a few are still alive in generation 800.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: read}
module: life_gene_count
keep: tables
scenario: {model: life, generations: 800}
vary: {initial.density: [0.1, 0.3]}
sweeps:
  fewer: {vary: {initial.active_genes: {from: 0, to: 7}}, replicates: 20}
  verge: {vary: {initial.active_genes: [8, 9]}, replicates: 80}
  longer: {scenario: {generations: 4000}, vary: {initial.active_genes: [9]}, replicates: 20}
