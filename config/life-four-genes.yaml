title: With four active genes, a few genomes coexist for long
caption: >
  Genes 2 and 3 take over, as they do with two. The other two genes must be ones that seldom fire, and several such pairs do
  about equally well, so chance decides which of them last. The text names 001100011 and 101100010. The middle panels are
  the first six runs, and the last is the mean of all 40.
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: read}
module: life_four_genes
scenario: {model: life, generations: 600, record_every: 5, initial: {active_genes: 4}}
replicates: 40
burn_in: 300
figure:
  panels:
    - {kind: snapshots, generations: [0, 50, 200, 600]}
    - kind: genomes
      where: {replicate: [0, 1, 2, 3, 4, 5]}
      each: replicate
      genomes: ['111100000', '101100010', '101100001', '011100010', '011100001', '001100011']
      y_range: [0, 1]
    - {kind: time_course, measure: richness, log_y: true, lines: [{y: 2, label: 'published: two coexist', published: true}]}
