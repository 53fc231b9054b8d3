from appliance.classroom.progress import Outcome, Try


def practise(progress, name, letter, marks, alphabet="lsm", activity="quiz", **more):
    """In `marks`, + is right, / a skip, and a letter a miss that was read as that letter."""
    outcomes = {"+": (Outcome.RIGHT, ""), "/": (Outcome.SKIPPED, "")}
    pupil = progress.find(name).id
    progress.record(
        Try(
            pupil,
            alphabet,
            letter,
            activity,
            *outcomes.get(mark, (Outcome.MISSED, mark)),
            before in "+/",
            **more,
        )
        for before, mark in zip(f"+{marks}", marks, strict=False)
    )
