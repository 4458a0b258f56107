import numpy as np
import pytest
from PIL import Image

from zeroc.errors import ZeroCError
from zeroc.pictures.picture import Picture
from zeroc.show.animation import save_animation

PICTURE = Picture.from_grid(np.eye(4, dtype=int) * 2)


def test_each_step_is_a_frame_that_shows_the_mask(tmp_path):
    frames = [{"a": np.eye(4, dtype=np.float32) * level} for level in (0, 0.5, 1)]
    save_animation(PICTURE, frames, tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 3
        blue = []
        for index in range(3):
            gif.seek(index)
            blue.append((np.array(gif.convert("RGB")) == (31, 119, 180)).all(axis=2).sum())
    assert blue == [0, 0, 4 * 40 * 40]


def test_no_frames_is_an_error(tmp_path):
    with pytest.raises(ZeroCError, match="nothing to animate"):
        save_animation(PICTURE, [], tmp_path / "a.gif")
