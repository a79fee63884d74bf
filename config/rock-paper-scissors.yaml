title: Mobility first makes spirals, and then ends the coexistence of three species
caption: >
  Three species on a torus each prey on one other, reproduce into empty sites, and swap places at the rate e. The mobility is
  M = 2e / N on N sites, and a unit of time is 2 + e generations. The model is the file examples/rock_paper_scissors.py. The
  paper's methods could not be opened, so the rules are as they are commonly stated.
theme: More strategies, groups and networks
source: {citation: 'Reichenbach, Mobilia and Frey (2007), arXiv:0709.0217', grade: second-hand}
module: rock_paper_scissors
scale: 'Reduced size: losses on 40 x 40 until t = N, and pictures on 200 x 200 at t = 300.'
keep: tables
scenario: {model: ../examples/rock_paper_scissors.py}
sweeps:
  losses:
    scenario: {size: 40}
    vary:
      mobility:
        values: [1e-4, 3e-4, 4.5e-4, 7e-4, 1.5e-3]
        set: {exchange: mobility * 1600 / 2, generations: 1600 * (2 + mobility * 1600 / 2)}
    replicates: 60
  pictures:
    scenario: {size: 200}
    vary:
      mobility:
        values: [3e-6, 3e-5, 1e-4, 3e-4]
        set: {exchange: mobility * 40000 / 2, generations: 300 * (2 + mobility * 40000 / 2)}
full:
  sweeps:
    losses:
      scenario: {size: 100}
      vary:
        mobility:
          set: {exchange: mobility * 10000 / 2, generations: 10000 * (2 + mobility * 10000 / 2)}
      replicates: 200
