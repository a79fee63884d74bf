title: With two active genes, the genome that seeks two or three neighbours wins
caption: >
  A 50 x 50 torus from a density of 0.3, beside Conway's Life from the same cells. A cell is redder the more it likes solitude
  (genes 0-1), greener for two or three neighbours (genes 2-3), and bluer for company (genes 4-8).
theme: Life with natural selection
source: {citation: '"Life" and the simulation of natural selection, habr.com/ru/articles/154015', grade: read}
module: life_two_genes
scenario: {model: life, generations: 1000, record_every: 5}
vary: {initial.active_genes: [2, 0]}
replicates: 40
burn_in: 600
