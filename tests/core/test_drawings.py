import math

import numpy as np
import pytest
from PIL import Image

import gridkin
from gridkin.core.drawings import Mosaic, NodesAndLinks, drawing_of
from gridkin.core.pictures import channels
from gridkin.core.structure import Lattice
from gridkin.scenario.resolving import resolve
from tests.scenarios import EVERY_KIND, LONERS, NETWORKS

LARGE = LONERS | {"network": {"kind": "barabasi_albert", "nodes": 1000, "degree": 4}, "generations": 1}


@pytest.mark.parametrize("keys", [*(EVERY_KIND[name] for name in (*NETWORKS, "loners-on-hexagons")), LARGE])
def test_every_site_is_in_sight_in_its_own_colour(keys, tmp_path):
    history, model = gridkin.simulate(keys), resolve(keys).model
    gridkin.export(history, tmp_path / "last.png", scale=20)
    pixels, drawing = np.asarray(Image.open(tmp_path / "last.png").convert("RGB")), drawing_of(model.structure)
    centres = np.array([drawing.centre_of(site) for site in range(model.scenario.cells)])
    colours = channels([kind.colour for kind in model.presentation.kinds])
    assert (pixels[tuple((20 * centres.T).astype(int))] == colours[history.state.values[-1].ravel()]).all()
    assert drawing.sites_at(*centres.T).tolist() == list(range(model.scenario.cells))


def test_hexagons_are_regular_and_touch_their_neighbours():
    lattice = Lattice((7, 6), periodic=False, neighbourhood="hexagonal")
    drawing = drawing_of(lattice)
    sites = drawing.sites_at(*np.ogrid[: drawing.size[0] : 0.01, : drawing.size[1] : 0.01])
    assert np.bincount(sites[sites >= 0]) / 100**2 == pytest.approx([math.sqrt(3) / 2] * 42, rel=0.02)
    for site in range(42):
        distances = [math.dist(drawing.centre_of(site), drawing.centre_of(other)) for other in range(42)]
        assert np.flatnonzero(np.isclose(distances, 1)).tolist() == lattice.neighbours(site)


def test_a_large_network_is_a_mosaic_in_order_of_degree():
    network = resolve(LARGE).model.network
    drawing = drawing_of(network)
    sites = drawing.pixels((0, drawing.size[0], 0, drawing.size[1]), 1).ravel()
    assert isinstance(drawing, Mosaic)
    assert network.degrees[sites[:1000]].tolist() == sorted(network.degrees, reverse=True)
    assert isinstance(drawing_of(resolve(EVERY_KIND["barabasi_albert"]).model.network), NodesAndLinks)
