title: With graded genes, genes 2 and 3 still come first
caption: >
  The text proposes genes from 0 to 9, and does not run them. Here every founder has all nine genes, each at a random level from
  1 to 9, so no genome is green by construction. A cell moves to the field of its highest gene, so only their order matters.
  Selection is run alone, and with crossover and mutation, which let it build genomes that no founder had.
  Genes 2 and 3 rise to the top in both. On the lattices each genome has a colour of its own, and the commonest are named.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: ours}
module: life_graded_genes
scenario: {model: life, size: 64, generations: 1500, record_every: 25, gene_levels: 10, initial: {active_genes: 9}}
vary:
  heredity:
    cases:
      selection alone: {}
      with crossover and mutation: {inheritance: crossover, mutation: 0.01}
replicates: 16
