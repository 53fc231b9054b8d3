"""What an idle station shows: the drawn hand, spelling a greeting."""

from dataclasses import replace

from appliance.activities.demonstration import demonstration, time_within
from appliance.activities.view import Reference, Say, View
from appliance.alphabets import Alphabet

GREETINGS = {"es": "HOLA", "en": "HELLO"}


def invite(view: View, alphabet: Alphabet, since_seconds: float, seconds: float) -> View:
    view = replace(view, idle=True, say=Say.INVITE)
    if not (alphabet.language and alphabet.poses) or view.stopped_by:
        return view
    word = GREETINGS[alphabet.language]
    performance = demonstration(alphabet.name, word)
    elapsed = time_within(performance, seconds - since_seconds)
    position = sum(sign.seconds <= elapsed for sign in performance.formed[1:])
    reference = Reference(word, since_seconds=since_seconds)
    return replace(view, letter=word[position], word=word, position=position, reference=reference)
