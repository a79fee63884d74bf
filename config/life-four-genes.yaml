title: With four active genes, a few genomes coexist for long
caption: >
  Genes 2 and 3 take over, as they do with two. The other two genes must be ones that seldom fire, and several such pairs do
  about equally well, so chance decides which of them last.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: read}
module: life_four_genes
scenario: {model: life, generations: 600, record_every: 5, initial: {active_genes: 4}}
replicates: 40
burn_in: 300
