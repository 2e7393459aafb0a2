"""A line through one word of a scan, which is too short to be found as a rule."""

import numpy as np

from pdfexorcist_assets.engines.ocr.crops import TextCrop

HEIGHT_CAPS = (0.33, 0.66)  # above the bar of a 4 and below the arm of a 7
NARROWEST_CAPS = 1.3  # two digits
UNBROKEN_SHARE = 0.97  # of the word's width


def is_struck(crop: TextCrop, text: str) -> bool:
    """Whether a level stroke joins a figure from end to end. Digits that touch leave their hollows."""
    columns = np.flatnonzero(crop.ink.any(axis=0))
    if sum(map(str.isdigit, text)) < 2 or not len(columns) or np.ptp(columns) < NARROWEST_CAPS * crop.cap:
        return False
    top, bottom = (max(round(crop.baseline - height * crop.cap), 0) for height in HEIGHT_CAPS[::-1])
    band = crop.ink[top : bottom + 1, columns[0] : columns[-1] + 1]
    return bool((band.mean(axis=1) >= UNBROKEN_SHARE).any())
