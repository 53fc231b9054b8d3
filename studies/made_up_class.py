"""A made-up class and its practice, for timing the reports and for the pictures in the docs."""

import itertools
import random
import time
from collections.abc import Iterator

from appliance.alphabets import shipped_alphabet
from appliance.classroom.plan import Plan, Week
from appliance.classroom.progress import Outcome, Progress, Try, WordTry

GIVEN_NAMES = ("Ana Sofía", "Ángel", "Camila", "Diego", "Iñaki", "José Luis", "María José", "Ximena")
SURNAMES = ("Cruz Peña", "García López", "Hernández Ruiz", "Núñez Mora", "Vázquez Soto")
WORDS = ("CASA", "MESA", "SOL", "LUNA", "NIÑO", "LÁPIZ", "GATO", "PERRO", "AGUA", "PAN")
DAY_SECONDS = 86400
_ALIKE = {"M": "N", "N": "M", "R": "U", "T": "S", "Ñ": "N", "C": "O", "H": "G", "K": "P"}


def made_up_names(count: int) -> list[str]:
    """Up to 40."""
    return [f"{given} {surname}" for surname, given in itertools.product(SURNAMES, GIVEN_NAMES)][:count]


def made_up_plan(weeks: int) -> Plan:
    letters = shipped_alphabet("lsm").letters
    made = [Week(f"Semana {n + 1}", letters[3 * n : 3 * n + 3], WORDS[n % 2 :: 2]) for n in range(weeks + 1)]
    return Plan(tuple(made), made[-2].name)


def practise(progress: Progress, weeks: int, daily_tries: int, chance: random.Random) -> None:
    """Five school days a week up to today, by every pupil. They improve, least at letters that look alike."""
    plan = made_up_plan(min(weeks, 40))
    progress.set_plan(plan)
    for pupil in progress.roster():
        progress.record(_tries(pupil.id, plan, weeks, daily_tries, chance))


def _tries(
    pupil: int, plan: Plan, weeks: int, daily_tries: int, chance: random.Random
) -> Iterator[Try | WordTry]:
    letters = shipped_alphabet("lsm").letters
    talent, start = random.Random(pupil).uniform(0.7, 1), time.time() - 7 * weeks * DAY_SECONDS
    for number in range(weeks):
        week, skill = plan.weeks[number % (len(plan.weeks) - 1)], talent * (0.75 + 0.3 * number / weeks)
        for day in range(5):
            when, outcome = start + (7 * number + day) * DAY_SECONDS + chance.uniform(0, 3600), Outcome.RIGHT
            for turn in range(daily_tries):
                if first := outcome is not Outcome.MISSED:
                    letter, activity = chance.choice(letters), chance.choice(("learn", "quiz", "words"))
                is_right = chance.random() < skill * (0.65 if letter in _ALIKE else 1)
                outcome = (
                    Outcome.RIGHT
                    if is_right
                    else Outcome.SKIPPED
                    if chance.random() < 0.1
                    else Outcome.MISSED
                )
                seen_as = _ALIKE.get(letter) or chance.choice(letters) if outcome is Outcome.MISSED else ""
                yield Try(pupil, "lsm", letter, activity, outcome, seen_as, first, week.name, when + turn)
        for word in week.words[: round(len(week.words) * min(talent + 0.1, 1))]:
            yield WordTry(pupil, "lsm", word, "words", Outcome.RIGHT, 30, week.name, when)
