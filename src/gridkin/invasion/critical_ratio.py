"""The critical benefit-to-cost ratio of a graph, for `death_birth` under weak selection.

It follows from the mean times in which two random walks meet, as Allen and others showed (Nature 544, 227).
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import LinearOperator, cg

from gridkin.core import limits
from gridkin.core.errors import Refusal, quoted
from gridkin.models.model import Model

Floats = NDArray[np.float64]
_ZERO = 1e-9  # a denominator this small, beside its numerator, is rounding


def _meeting_times(adjacency: sparse.csr_array) -> Floats:
    """tau_ii = 0, and tau_ij = 1 + sum_l (p_il tau_lj + p_jl tau_il) / 2.

    Scaled by the roots of the degrees, the equations are symmetric, so conjugate gradients solve them.
    """
    nodes, roots = adjacency.shape[0], np.sqrt(adjacency.sum(axis=1))
    step, scale = sparse.csr_array(adjacency / roots / roots[:, None]), np.outer(roots, roots)

    def left_side(flat: Floats) -> Floats:
        moved = step @ (times := flat.reshape(nodes, nodes))
        result: Floats = times - (moved + moved.T) / 2
        np.fill_diagonal(result, 0)
        return result.ravel()

    operator = LinearOperator((nodes**2, nodes**2), left_side, dtype=float)
    solution, steps_left = cg(operator, (scale * (1 - np.eye(nodes))).ravel(), rtol=1e-13)
    assert not steps_left
    times: Floats = solution.reshape(nodes, nodes) / scale
    return times


def check_critical_ratio(model: Model) -> None:
    if not hasattr(model.scenario, "payoff") or getattr(model.scenario, "self_interaction", False):
        raise Refusal("the critical ratio is for a game between two players, with `self_interaction: false`")
    model.structure.check_size(limits.CRITICAL_RATIO_NODES)


def critical_ratio_of(model: Model, score: str | None = None) -> float:
    """For its population, and by default its `score`. Its payoffs and its update do not count."""
    check_critical_ratio(model)
    structure, score = model.structure, score or getattr(model.scenario, "score", None)
    if score not in ("sum", "mean"):
        raise Refusal(f"score: should be sum or mean, not {quoted(score)}")
    edges, nodes = structure.edge_list(), math.prod(structure.shape)
    adjacency = sparse.csr_array((np.ones(edges.size), (edges.ravel(), edges[:, ::-1].ravel())), (nodes, nodes))
    degrees = adjacency.sum(axis=1)
    if (parts := connected_components(adjacency)[0]) > 1 or nodes < 3:
        raise Refusal(
            "the graph must have three or more nodes" if parts == 1 else f"the graph falls into {parts:,} parts"
        )
    step, weighted = sparse.csr_array(adjacency / degrees[:, None]), _meeting_times(adjacency) * degrees[:, None]
    two_steps, payoffs = step @ step.toarray(), adjacency if score == "sum" else step
    cost = (two_steps * payoffs.sum(axis=1) * weighted).sum()
    benefit = ((two_steps @ payoffs - payoffs.toarray()) * weighted).sum()
    return float(cost / benefit) if abs(benefit) > _ZERO * cost else math.inf
