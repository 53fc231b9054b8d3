"""Putting a view into words, in its language."""

from appliance.activities.view import Action, Card, Doing, Entry, Fault, Person, Say, Skin, View
from appliance.translation import LANGUAGES, N_, translate

__all__ = ["LANGUAGES"]

ACTIVITY_NAMES = {
    "free": N_("Free spelling"),
    "learn": N_("Learn"),
    "quiz": N_("Quiz"),
    "words": N_("Words"),
    "read": N_("Read"),
    "letters": N_("My letters"),
    "greeting": N_("Welcome"),
}
_FINGERS = {
    "thumb": N_("thumb"),
    "index": N_("index"),
    "middle": N_("middle"),
    "ring": N_("ring"),
    "little": N_("little"),
}
_CABLE = N_("Check the cable")
_DOCTOR = N_("Run fingerspell doctor")
_FAULTS_AND_REMEDIES = {
    Fault.CAMERA: (N_("No camera"), _CABLE),
    Fault.CAMERA_STALLED: (N_("Camera stalled"), _CABLE),
    Fault.CAMERA_STUCK: (N_("Camera stuck"), N_("Switch off and on")),
    Fault.DRAWN_WORD: (N_("A sign is missing"), N_("Choose another word")),
    Fault.NO_MODEL: (N_("No model"), N_("Install a model")),
    Fault.MODEL: (N_("Damaged model"), N_("Install it again")),
    Fault.OLED: (N_("No OLED screen"), _CABLE),
    Fault.HDMI: (N_("No HDMI screen"), _CABLE),
    Fault.PAGE: (N_("No browser page"), _DOCTOR),
    Fault.PNG: (N_("Cannot save PNG files"), _DOCTOR),
    Fault.BUTTONS: (N_("No buttons"), _DOCTOR),
    Fault.SPEECH: (N_("No sound"), _DOCTOR),
    Fault.SETTINGS: (N_("Damaged settings"), _DOCTOR),
    Fault.CARD_FULL: (N_("Card full"), N_("Delete some files")),
    Fault.CARD_READ_ONLY: (N_("Card is read-only"), N_("Restart")),
    Fault.STORAGE: (N_("Progress not saved"), N_("Run fingerspell status")),
}


def name(entry: Entry, language: str) -> str:
    if isinstance(entry, Action):
        return translate(entry.value, language)
    if isinstance(entry, Doing):
        return translate(ACTIVITY_NAMES[entry.name], language) if entry.name in ACTIVITY_NAMES else entry.name
    if isinstance(entry, Skin):
        return translate("Colour {number}", language, number=entry.tone)
    return entry.name if isinstance(entry, Person) else entry


def names(card: Card, language: str) -> str:
    return ", ".join(name(entry, language) for entry in card)


def activity(view: View) -> str:
    return name(Doing(view.activity), view.language)


def whose(view: View) -> str:
    """Whose results these are, or that they are not kept."""
    return translate("Guest: not saved", view.language) if view.unkept else view.pupil


def fault(kind: Fault, language: str) -> str:
    return translate(_FAULTS_AND_REMEDIES[kind][0], language)


def remedy(kind: Fault, language: str) -> str:
    return translate(_FAULTS_AND_REMEDIES[kind][1], language)


def message(view: View) -> str:
    if not isinstance(view.say, Say):
        return view.say or ""
    fingers = _fingers(view.fingers, view.language) if view.fingers else ""
    words = translate(view.say.value, view.language, letter=view.about, fingers=fingers)
    if not view.then:
        return words
    second = translate(view.then.value, view.language).lower()
    return translate("{first} and {second}", view.language, first=words, second=second)


def score(view: View) -> list[str]:
    """A round's summary, line by line, the score first."""
    if not (summary := view.summary):
        return []
    language = view.language
    lines = [translate("{right} of {asked}", language, right=summary.right, asked=summary.asked)]
    if summary.skipped:
        lines.append(translate("Skipped: {count}", language, count=summary.skipped))
    if summary.practise:
        lines.append(translate("Practise: {letters}", language, letters=" ".join(summary.practise)))
    if summary.pace:
        lines.append(translate("{count} letters a minute", language, count=summary.pace))
    if summary.best_pace:
        lines.append(best_pace(summary.best_pace, language))
    return lines


def best_pace(pace: int, language: str) -> str:
    return translate("Your best: {count} a minute", language, count=pace)


def how_to_choose(view: View) -> str:
    if not view.board:
        return translate("Point at Menu and hold", view.language) if view.corner else ""
    ways = [translate("Point at a card and hold", view.language)]
    if view.holds:
        ways.append(translate("Hold a button for the lower card", view.language))
    elif view.has_buttons and view.board.back:
        ways.append(translate("Hold a button to go back", view.language))
    return " · ".join(ways)


def held(action: Action | str, language: str) -> str:
    """What a long press is called."""
    return translate("Hold: {action}", language, action=name(action, language))


def describe(view: View) -> str:
    """The view as one plain line. The unsettled end of a word is in small letters."""
    if view.address:
        return view.address
    columns = view.board.columns if view.board else ()
    menu = [f"{number}: {names(sum(column, ()), view.language)}" for number, column in enumerate(columns, 1)]
    faults = [f"{fault(kind, view.language)}. {remedy(kind, view.language)}" for kind in view.faults]
    word = "".join(view.tiles) or view.word + view.unsettled.lower()
    return " | ".join(
        filter(None, (whose(view), view.letter, word, message(view), *score(view), *menu, *faults))
    )


def _fingers(fingers: tuple[str, ...], language: str) -> str:
    *others, last = (translate(_FINGERS[finger], language) for finger in fingers)
    if len(others) == 3:
        return translate("all four fingers", language)
    if not others:
        return translate("the {name} finger", language, name=last)
    return translate("the {names} and {last} fingers", language, names=", ".join(others), last=last)
