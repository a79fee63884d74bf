import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from gridkin.core.clusters import cluster_size_by_cell, find_clusters
from gridkin.core.structure import Lattice
from tests.reference import lattice as reference


@settings(max_examples=300)
@given(
    height=st.integers(3, 9),
    width=st.integers(3, 12) | st.sampled_from([63, 64, 65, 128, 131]),
    values=st.integers(2, 5),
    dtype=st.sampled_from(["u1", "u2", "u4"]),
    connectivity=st.sampled_from([4, 8]),
    periodic=st.booleans(),
    seed=st.integers(0, 10**6),
)
def test_clusters_equal_a_flood_fill(height, width, values, dtype, connectivity, periodic, seed):
    field = (np.random.default_rng(seed).integers(values, size=(height, width)) * (np.iinfo(dtype).max // 4)).astype(
        dtype
    )
    expected = reference.clusters(field.tolist(), periodic, connectivity == 8)

    lattice = Lattice((height, width), periodic, "moore" if connectivity == 8 else "von_neumann")
    found = find_clusters(field, lattice)
    assert sorted(zip(*found, strict=True)) == sorted((value, len(cells)) for value, cells in expected)

    sizes = np.zeros(field.shape, int)
    for _, cells in expected:
        sizes[tuple(zip(*cells, strict=True))] = len(cells)
    assert (cluster_size_by_cell(field, lattice) == sizes).all()


def test_a_large_lattice_near_percolation_agrees_with_scipy():
    field = (np.random.default_rng(0).random((700, 900)) < 0.41).astype("u1")
    labels, _ = ndimage.label(field, np.ones((3, 3)))
    assert sorted(find_clusters(field, Lattice(field.shape, periodic=False)).sizes) == sorted(
        np.bincount(labels.ravel())[1:]
    )
