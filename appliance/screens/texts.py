"""Everything that the screens say, in Spanish and English."""

from appliance.activities.view import Action, Fault, Say, View

LANGUAGES = ("es", "en")

# Short enough for three lines of an OLED, and plain enough for a child who is learning to read.
_MESSAGES = {
    Say.RAISE_HAND: ("Haz una letra", "Sign a letter"),
    Say.INVITE: ("¡Hola! Levanta la mano y pruébalo", "Hello! Raise your hand and try it"),
    Say.CLOSER: ("Acerca la mano", "Bring your hand closer"),
    Say.MORE_LIGHT: ("Hace falta más luz", "I need more light"),
    Say.CUT_OFF: ("Pon toda la mano a la vista", "Show your whole hand"),
    Say.UNSEEN: ("No veo tu mano", "I cannot see your hand"),
    Say.COPY: ("Copia la mano", "Copy the hand"),
    Say.SIGN: ("Haz esta letra", "Sign this letter"),
    Say.SPELL: ("Deletrea la palabra", "Spell the word"),
    Say.AGAIN: ("Haz la {letter} otra vez", "Sign {letter} once more"),
    Say.RIGHT: ("¡Muy bien!", "Well done!"),
    Say.FINISHED: ("¡Terminaste! Vamos otra vez", "You finished! Here we go again"),
    Say.NOT_YET: ("Todavía no. Prueba otra vez", "Not yet. Try again"),
    Say.LOOKS_LIKE: ("Todavía no. Parece una {letter}", "Not yet. That looks like {letter}"),
    Say.STRAIGHTEN: ("Estira {fingers}", "Straighten {fingers}"),
    Say.BEND: ("Dobla {fingers}", "Bend {fingers}"),
    Say.CURVE: ("Curva {fingers}", "Curve {fingers}"),
    Say.SPREAD: ("Separa {fingers}", "Spread {fingers}"),
    Say.JOIN: ("Junta {fingers}", "Put {fingers} together"),
    Say.CROSS: ("Cruza {fingers}", "Cross {fingers}"),
    Say.UNCROSS: ("No cruces {fingers}", "Uncross {fingers}"),
    Say.THUMB_OUT: ("Saca el pulgar", "Put the thumb out"),
    Say.THUMB_IN: ("Mete el pulgar", "Tuck the thumb in"),
    Say.SPREAD_OTHERS: ("Separa los otros", "Spread the others"),
    Say.TURN: ("Gira la mano", "Turn your hand"),
    Say.THUMB_OVER: ("Pon el pulgar sobre los dedos", "Lay your thumb across your fingers"),
    Say.THUMB_BETWEEN: (
        "Pon el pulgar entre el índice y el medio",
        "Put your thumb between index and middle fingers",
    ),
    Say.THUMB_UNDER_TWO: ("Pon el pulgar bajo dos dedos", "Put your thumb under two fingers"),
    Say.THUMB_UNDER_THREE: ("Pon el pulgar bajo tres dedos", "Put your thumb under three fingers"),
    Say.CLOSE_RING: ("Haz un aro con los dedos y el pulgar", "Make a ring of your fingers and thumb"),
    Say.OPEN_RING: ("Curva los dedos sin tocar el pulgar", "Curve your fingers clear of the thumb"),
    Say.POINT_UP: ("Gira la mano hacia arriba", "Turn your hand up"),
    Say.POINT_DOWN: ("Gira la mano hacia abajo", "Turn your hand down"),
    Say.POINT_SIDEWAYS: ("Gira la mano de lado", "Point sideways"),
    Say.MOVE: ("¡Casi! Ahora haz el movimiento", "Nearly! Now make the movement"),
    Say.OFFER: ("Para saltarla, baja la mano", "To skip it, lower your hand"),
    Say.OFFER_BUTTON: ("Sigue, o pulsa 1 para saltarla", "Keep trying, or press 1 to skip"),
    Say.MOVING_ON: ("La dejamos para después", "We will try it later"),
    Say.NO_WORDS: ("Pide palabras a tu docente", "Ask your teacher for some words"),
    Say.WHO: ("¿Quién eres?", "Who are you?"),
    Say.WHICH: ("¿Qué quieres hacer?", "What shall we do?"),
    Say.STORES: ("Se guardarán fotos solo de tu mano", "This saves pictures of your hand only"),
    Say.VARY: ("Gira y mueve la mano despacio", "Slowly turn and move your hand"),
    Say.SLOWER: ("Más despacio", "More slowly"),
    Say.SAME_SHAPE: ("Mantén la forma, o pulsa 2 para repetir", "Keep the shape, or press 2 to redo"),
    Say.RECORDED: ("¡Listo, gracias!", "All done, thank you!"),
}
_FINGERS = {
    "thumb": ("pulgar", "thumb"),
    "index": ("índice", "index"),
    "middle": ("medio", "middle"),
    "ring": ("anular", "ring"),
    "little": ("meñique", "little"),
}
_NAMES: dict[Action | str, tuple[str, str]] = {
    Action.DELETE: ("Borrar", "Delete"),
    Action.CLEAR: ("Limpiar", "Clear"),
    Action.ALPHABET: ("Alfabeto", "Alphabet"),
    Action.SKIP: ("Saltar", "Skip"),
    Action.PUPIL: ("Quién", "Pupil"),
    Action.ACTIVITY: ("Menú", "Menu"),
    Action.START: ("Empezar", "Start"),
    Action.REDO: ("Repetir", "Redo"),
    Action.STOP: ("Salir", "Quit"),
    "record": ("Grabando", "Recording"),
    "free": ("Deletreo libre", "Free spelling"),
    "learn": ("Aprender", "Learn"),
    "quiz": ("Repaso", "Quiz"),
    "words": ("Palabras", "Words"),
    "guest": ("Visita", "Guest"),
    "hold": ("Mantén", "Hold"),
    "back": ("Mantén un botón para volver", "Hold a button to go back"),
}
_CABLE = ("Revisa el cable", "Check the cable")
_DOCTOR = ("Usa fingerspell doctor", "Run fingerspell doctor")
_FAULTS_AND_REMEDIES = {
    Fault.CAMERA: (("Sin cámara", "No camera"), _CABLE),
    Fault.CAMERA_STALLED: (("Cámara parada", "Camera stalled"), _CABLE),
    Fault.CAMERA_STUCK: (("Cámara trabada", "Camera stuck"), ("Apaga y enciende", "Switch off and on")),
    Fault.DRAWN_WORD: (
        ("Falta una seña", "A sign is missing"),
        ("Elige otra palabra", "Choose another word"),
    ),
    Fault.NO_MODEL: (("Sin modelo", "No model"), ("Instala un modelo", "Install a model")),
    Fault.MODEL: (("Modelo dañado", "Damaged model"), ("Instálalo otra vez", "Install it again")),
    Fault.OLED: (("Sin pantalla OLED", "No OLED screen"), _CABLE),
    Fault.HDMI: (("Sin pantalla HDMI", "No HDMI screen"), _CABLE),
    Fault.PAGE: (("Sin página web", "No browser page"), _DOCTOR),
    Fault.PNG: (("No se guardan los PNG", "Cannot save PNG files"), _DOCTOR),
    Fault.BUTTONS: (("Sin botones", "No buttons"), _DOCTOR),
    Fault.SPEECH: (("Sin sonido", "No sound"), _DOCTOR),
    Fault.SETTINGS: (("Ajustes dañados", "Damaged settings"), _DOCTOR),
    Fault.CARD_FULL: (("Tarjeta llena", "Card full"), ("Borra archivos", "Delete some files")),
    Fault.CARD_READ_ONLY: (("Tarjeta bloqueada", "Card is read-only"), ("Reinicia", "Restart")),
    Fault.STORAGE: (
        ("Avance sin guardar", "Progress not saved"),
        ("Usa fingerspell status", "Run fingerspell status"),
    ),
}


def name(thing: Action | str, language: str) -> str:
    """What an action, an activity or a part of the legend is called."""
    return _in(language, _NAMES[thing]) if thing in _NAMES else str(thing)


def fault(kind: Fault, language: str) -> str:
    return _in(language, _FAULTS_AND_REMEDIES[kind][0])


def remedy(kind: Fault, language: str) -> str:
    return _in(language, _FAULTS_AND_REMEDIES[kind][1])


def message(view: View) -> str:
    if not isinstance(view.say, Say):
        return view.say or ""
    fingers = _fingers(view.fingers, view.language) if view.fingers else ""
    words = _in(view.language, _MESSAGES[view.say]).format(letter=view.about, fingers=fingers)
    if view.then:
        words += _in(view.language, (" y ", " and ")) + _in(view.language, _MESSAGES[view.then]).lower()
    return words


def choices(view: View) -> list[list[str]]:
    """A menu's entries, button by button."""
    if view.say is Say.WHICH:
        return [[name(activity, view.language) for activity in group] for group in view.choices]
    return [[pupil or name("guest", view.language) for pupil in group] for group in view.choices]


def describe(view: View) -> str:
    """The view as one plain line."""
    menu = [f"{number}: {', '.join(group)}" for number, group in enumerate(choices(view), 1)]
    faults = [f"{fault(kind, view.language)}. {remedy(kind, view.language)}" for kind in view.faults]
    return " | ".join(filter(None, (view.pupil, view.letter, view.word, message(view), *menu, *faults)))


def _fingers(fingers: tuple[str, ...], language: str) -> str:
    *others, last = (_in(language, _FINGERS[finger]) for finger in fingers)
    if len(others) == 3:
        return _in(language, ("los cuatro dedos", "all four fingers"))
    if not others:
        return _in(language, (f"el dedo {last}", f"the {last} finger"))
    listed = ", ".join(others)
    return _in(language, (f"los dedos {listed} y {last}", f"the {listed} and {last} fingers"))


def _in(language: str, both: tuple[str, str]) -> str:
    return both[LANGUAGES.index(language)]
