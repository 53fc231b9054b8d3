"""What the screens call each pupil: as little of the name as tells them apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from appliance.classroom.names import plain

LONGEST = 18  # characters that fit a card and the OLED
WHOLE_UP_TO = 10
_PARTICLES = {"de", "del", "la", "las", "los", "y", "da", "van", "von"}


def short_names(names: Sequence[str]) -> list[str]:
    """One for each name, and no two alike, even to a child who overlooks an accent."""
    words = [_words(name) for name in names]
    telling: list[list[str]] = [[] for _ in names]
    _tell_apart(range(len(names)), 0, words, telling)
    short = [
        " ".join(whole) if len(" ".join(whole)) <= WHOLE_UP_TO else _fitted(chosen)
        for whole, chosen in zip(words, telling, strict=True)
    ]
    counts = Counter(map(plain, short))
    taken = set(counts)
    for index, name in enumerate(short):
        if counts[plain(name)] > 1:
            numbered = (f"{name[: LONGEST - 4].rstrip()} {number}" for number in range(1, 2 * len(names) + 1))
            short[index] = next(each for each in numbered if plain(each) not in taken)
            taken.add(plain(short[index]))
    return short


def given_name(name: str) -> str:
    return _words(name)[0]


def _words(name: str) -> list[str]:
    """Given names first, also from a list that has "Surname, Given name"."""
    surnames, _, given = name.partition(",")
    first, *others = f"{given} {surnames}".split() or [name]
    return [first, *(word for word in others if word.casefold() not in _PARTICLES)]


def _tell_apart(alike: Sequence[int], depth: int, words: list[list[str]], telling: list[list[str]]) -> None:
    """Each name keeps its first word, and each later one at which it parts from others."""
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for index in alike:
        groups[plain("".join(words[index][depth : depth + 1]))].append(index)
    for word, group in groups.items():
        if depth == 0 or len(groups) > 1:
            for index in group:
                telling[index] += words[index][depth : depth + 1]
        if word and len(group) > 1:
            _tell_apart(group, depth + 1, words, telling)


def _fitted(words: list[str]) -> str:
    """The middle words become initials first, and then the others lose their ends."""
    if len(" ".join(words)) > LONGEST:
        words = [word if at in (0, len(words) - 1) else f"{word[0]}." for at, word in enumerate(words)]
    while len(" ".join(words)) > LONGEST and len(longest := max(words, key=len)) > 2:
        words[words.index(longest)] = f"{longest[:-2]}."
    return " ".join(words)[:LONGEST]
