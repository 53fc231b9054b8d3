"""What a round asks for: which letters or words, and in what order."""

from collections import Counter
from collections.abc import Sequence

from appliance.activities.sitting import Sitting
from appliance.classroom.progress import Outcome

LEARN_ROUND = 9
QUIZ_ROUND = 10
WORDS_ROUND = 5
RETURNS_AFTER = 2  # other letters, before a missed one is asked again; doubled each time
UNTRIED_SHARE = 0.6  # a letter never tried comes after the weak ones and before the strong


class Course:
    """One round, of tasks in a fixed order."""

    def __init__(self, tasks: Sequence[str]) -> None:
        self.done, self.length = 0, len(tasks)
        self._queue = list(tasks)

    @property
    def task(self) -> str:
        return self._queue[0]

    def advance(self, easy: bool) -> None:
        """Go on to the next task; `easy` says that this one was right at the first try."""
        self.done += 1
        self._queue.append(self._queue.pop(0))


class Quiz(Course):
    """Weakest first, by the pupil's latest tries. A missed letter comes back, but never hogs the round."""

    def __init__(self, sitting: Sitting, letters: Sequence[str]) -> None:
        def strength(letter: str) -> float:
            recent = sitting.standing.recent.get(letter)
            return recent.count(Outcome.RIGHT) / len(recent) if recent else UNTRIED_SHARE

        super().__init__(sorted(sitting.chance.sample(letters, len(letters)), key=strength))
        self.length = min(QUIZ_ROUND, len(letters) * min(len(letters), 2))
        self._failures: Counter[str] = Counter()

    def advance(self, easy: bool) -> None:
        letter = self.task
        super().advance(easy)
        if not easy:
            self._queue.insert(RETURNS_AFTER << self._failures[letter], self._queue.pop())
            self._failures[letter] += 1


def letters_to_learn(sitting: Sitting) -> Course:
    """This week's or the alphabet's, from the first that was never right, and then on from the last round."""
    letters = sitting.weeks_letters or sitting.letters
    if sitting.last_copied in letters:
        return Course((_after(letters, sitting.last_copied) or letters)[:LEARN_ROUND])
    start = next((at for at, letter in enumerate(letters) if letter not in sitting.standing.reached), 0)
    return Course(letters[start : start + LEARN_ROUND])


def words_to_spell(sitting: Sitting) -> Course:
    """The teacher's, or else the pupil's own name and the graded lists, on from the pupil's last word."""
    graded = list(dict.fromkeys((sitting.own_name, *sitting.graded_words)))
    for words in (sitting.teachers_words, graded):
        # A round stops at the list's end, and the next starts it again.
        for rest in (_after(words, sitting.standing.last_word), words):
            if chosen := sitting.spellable(rest, WORDS_ROUND):
                return Course(chosen)
    return Course(())


def _after(tasks: Sequence[str], last: str) -> Sequence[str]:
    return tasks[tasks.index(last) + 1 :] if last in tasks else ()
