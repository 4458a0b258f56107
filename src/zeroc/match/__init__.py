"""The composed energy of Eq. 3 and the solvers that minimise it."""
