"""Connected regions."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.measure import label

from zeroc.pictures.region import Region


def label_components(cells: NDArray[np.integer]) -> NDArray[np.int64]:
    """Number from 1 the regions of one non-zero value that are connected through cell sides."""
    labels: NDArray[np.int64] = label(cells, background=0, connectivity=1)
    return labels


def labelled_regions(labels: NDArray[np.integer]) -> list[Region]:
    """The regions of `label_components`, in the order of their numbers."""
    return [
        Region(window[0].start, window[1].start, labels[window] == number)
        for number, window in enumerate(ndimage.find_objects(labels), start=1)
    ]
