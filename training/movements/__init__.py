"""Teaching the network that recognises moving letters: `python -m training.movements DATA`."""

import appliance  # noqa: F401  (before numpy loads: it sets one thread, which trains these small matrices fastest)
