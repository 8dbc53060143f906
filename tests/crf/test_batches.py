import numpy as np

from nertool.crf.batches import CONTEXT, LONGEST_WINDOW, by_length, padded_indices, windows


def test_window_cores_tile_the_units_and_context_stays_in_its_sentence():
    lengths = [1, LONGEST_WINDOW, LONGEST_WINDOW + 1, 7, 5 * LONGEST_WINDOW + 3, 2]
    edges = np.cumsum([0, *lengths])
    cores = []
    for first, length, begin, end in zip(*windows(np.isin(np.arange(edges[-1] + 1), edges)), strict=True):
        low, high = edges[edges <= begin].max(), edges[edges > begin].min()
        assert (first, first + length) == (max(low, begin - CONTEXT), min(high, end + CONTEXT))
        assert end - begin <= LONGEST_WINDOW
        cores += range(begin, end)
    assert cores == list(range(edges[-1]))


def test_groups_hold_each_sentence_once_within_their_limits():
    lengths = np.random.default_rng(0).integers(1, 60, 300)
    groups = list(by_length(lengths, 500, 1))
    assert sorted(np.concatenate(groups)) == list(range(300))
    for group in groups:
        places = len(group) * lengths[group].max()
        assert places <= 500
        assert places - lengths[group].sum() <= lengths[group].max()


def test_padded_indices_never_shows_a_neighbouring_sentence():
    places = padded_indices(np.array([0, 3]), np.array([3, 1]), margin=1)
    assert places.T.tolist() == [[-1, 0, 1, 2, -1], [-1, 3, -1, -1, -1]]
