"""An address as a QR code."""

import numpy as np


def qr_modules(text: str, border: int) -> np.ndarray:
    """One level for each module, 0 or 255, with a light border of that many."""
    import segno  # seldom wanted

    dark = np.array(segno.make_qr(text, error="L").matrix, np.uint8)
    return 255 - 255 * np.pad(dark, border)
