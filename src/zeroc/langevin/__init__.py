"""Label-conditioned energy-based models (section 2.2) and their sampler.

`printed` has Algorithms 1 and 3 as the paper prints them. Where our own sampler (`solver`) and the
trainer depart from the paper, and why:

- Masks range over the foreground only. No part lies on the background, and steps cost less.
- The small network samples masks and labels as negatives, but not images, as its features are not
  differentiable in the picture. Its chains settle in 12 steps, not 60.
- Its relation energy on soft masks is a relaxation of that on rounded ones, as a box has no useful
  gradient. The two agree on whole instances.
- A relation's corrupted tuples include pairs of whole instances that lack it. Without them, Eq. 4
  never shows an unrelated pair, and `cross` comes to mean "none of the others".
- The squared-energy term covers corrupted tuples too. Without it their energies grow without bound.
- Whole batches are replayed, since chains share their picture's features.
- The optimiser is that of every pack: AdamW with warm-up, cosine decay and clipped gradients.
  A.4's network gets the paper's learning rate as its peak.
- Noise falls on a cosine, steps are clipped, and A.4's network pools by a maximum, all as in the
  authors' code. Covering cells is rewarded only where edges are soft. In a grid, the whole-object
  term ranks the final masks instead.
- Chains start from powers of uniform noise and run in rounds (`ensemble`). Each term is divided by
  the gap between its true and false energies, and relations weigh more at first (`soft`).
- A part that is only negated is drawn to any known concept. The paper has no such part.
"""

from zeroc.errors import require_torch

require_torch("the Langevin sampler")
