"""The built clips that a set of signers' photos can make."""

import collections
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from appliance.alphabets import Alphabet
from appliance.drawn.performance import Performance
from appliance.frame import Frame
from appliance.media import load_picture
from appliance.vision.tracker import Tracker
from studies.words.built import TREMOR_PALMS, Photo, built_frames, flattened
from training.sources import Source

BUILT_FPS = 15.0
WORDS_A_SIGNER = 3
WORDS = {
    "lsm": "NIÑO PERRO LÁPIZ CASA QUESO LLAVE JUAN LEER TAXI AGUA KILO VERDE HUEVO FRUTA ZAPATO MAYO ACCIÓN "
    "BOSQUE GATO AÑO SEXTO CARRO DULCE NUBE WAFLE TORRE",
    "asl": "APPLE JUMP ZEBRA QUICK BOOK WAVY FOX NIGHT SEED PIZZA CLIMB TRUE",
}


@dataclass(frozen=True)
class BuiltClip:
    kind: str
    """"still", "moving" or "word"."""
    signer: str
    performance: Performance
    photos: dict[str, Photo]
    seed: int

    def frames(self) -> Iterator[Frame]:
        return built_frames(self.performance, self.photos, BUILT_FPS, self.seed)


def built_clips(alphabet: Alphabet, sources: Sequence[Source], tracker: Tracker) -> Iterator[BuiltClip]:
    """From each signer's first photo of each letter: a clip of every sign, and a few words."""
    paths: dict[str, dict[str, Source]] = collections.defaultdict(dict)
    for source in sources:
        paths[source.signer].setdefault(source.label, source)
    flat, words, seed = flattened(alphabet), collections.deque(WORDS[alphabet.name].split()), 0
    for signer, firsts in sorted(paths.items()):
        pictures = {label: load_picture(source.path) for label, source in firsts.items()}
        photos = {label: Photo(pixels, tracker.find(pixels)) for label, pixels in pictures.items()}

        def can_spell(text: str, photos: dict[str, Photo] = photos) -> bool:
            return all(alphabet.handshape(sign) in photos for sign in alphabet.signs(text))

        chosen = list(filter(can_spell, words))[:WORDS_A_SIGNER]
        for word in chosen:  # to the back of the queue, so that every word gets its turn
            words.remove(word)
            words.append(word)
        moving = [sign for sign, movement in alphabet.movements.items() if len(sign) == 1 or movement.slides]
        for kind, texts in (("still", alphabet.still_letters), ("moving", moving), ("word", chosen)):
            for text in filter(can_spell, texts):
                seed += 1
                performance = Performance(
                    flat,
                    text,
                    tremor=TREMOR_PALMS,
                    left=seed % 4 == 0,
                    doubles="bounce" if kind == "word" and seed % 2 else "slide",
                    enters=kind == "word" or seed % 2 == 1,
                    seed=seed,
                )
                yield BuiltClip(kind, signer, performance, photos, seed)
