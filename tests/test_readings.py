"""The store of readings."""

import stat

import numpy as np
import pytest

from zeroc import limits, store


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Reads a page, and says whether that had to be done anew."""
    monkeypatch.setenv("ZEROC_STORE", str(tmp_path))
    monkeypatch.setattr(store, "_SLOW", -1)

    def read(seed):
        page, made = np.random.default_rng(seed).integers(0, 256, (40, 40), np.uint8), []
        got = store.remembered([page], lambda: made.append(1) or {"ink": 255 - page})
        assert (got["ink"] + page == 255).all()
        return bool(made)

    return read


def test_a_page_is_read_once_and_only_its_user_can_see_it(read):
    assert [read(seed) for seed in (0, 1, 0, 1)] == [True, True, False, False]
    assert stat.S_IMODE(store.folder().stat().st_mode) == 0o700


def test_a_damaged_unwritable_or_disabled_store_only_costs_time(read, tmp_path, monkeypatch):
    read(0)
    (file,) = store.folder().iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    assert read(0) and not read(0)
    for stated in (str(file), "off"):
        monkeypatch.setenv("ZEROC_STORE", stated)
        assert read(0) and read(0)


def test_the_store_keeps_to_its_size(read, monkeypatch):
    monkeypatch.setattr(limits, "STORE_BYTES", 6000)
    for seed in range(10):
        read(seed)
    assert 0 < sum(file.stat().st_size for file in store.folder().iterdir()) <= 6000
