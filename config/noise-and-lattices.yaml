title: As noise vanishes, cooperation lasts only where triangles overlap
caption: >
  The dilemma with R = 1, T = b and S = P = 0, by the Fermi rule, on two lattices with four neighbours. Above each curve,
  cooperators die out. On the square lattice they do best at a middling noise. The kagome lattice is made of triangles that
  share their corners, and there they do best with no noise. The paper's methods could not be opened, so the rules are as they
  are commonly stated.
theme: Fixation and thresholds
source: {citation: 'Szabó, Vukov and Szolnoki, arXiv:cond-mat/0506433', grade: abstract}
module: noise_and_lattices
scale: Coarse thresholds.
scenario: {model: game, payoff: [[1, 0], [1, 0]]}
vary: {noise: [0.02, 0.1, 0.3, 1]}
threshold: {key: payoff.defector.cooperator}
sweeps:
  square: {threshold: {between: [0.98, 1.14], precision: 0.025}}
  kagome: {scenario: {network: {kind: kagome}}, threshold: {between: [0.96, 1.6], precision: 0.05}}
full:
  vary: {noise: [0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1, 2]}
  sweeps:
    square: &fine {threshold: {precision: 0.003, budget: 2e12}}
    kagome: *fine
figure:
  labels: {noise: 'noise, K', threshold: 'threshold of the temptation, b', payoff.defector.cooperator: b}
  panels:
    - {kind: curves, log_x: true}
    - {kind: evidence, where: {noise: 0.1}, title: '{sweep}, K = 0.1'}
