import numpy as np
import pytest
import torch

from indexer.comparable.search import NEIGHBOURS, nearest
from indexer.encoder.hardware import Hardware


@pytest.mark.parametrize("sizes", [(1, 1), (3, 20), (2048, 2049), (4500, 2100)])
def test_tiles_give_what_one_product_would(sizes):
    random = np.random.default_rng(0)
    left, right = (random.standard_normal((size, 16), np.float32) for size in sizes)
    hardware = Hardware(torch.device("cpu"), torch.float32)
    products = left @ right.T
    for found, whole in zip(
        nearest(left, right, hardware, int), (products, products.T), strict=True
    ):
        assert np.allclose(found.cosines, -np.sort(-whole)[:, :NEIGHBOURS], atol=1e-4)
        assert np.allclose(np.take_along_axis(whole, found.numbers, 1), found.cosines, atol=1e-4)
