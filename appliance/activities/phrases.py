"""All that the screens can say. Each value is the English, which the screens translate."""

import enum

from appliance.translation import N_


@enum.unique
class Say(enum.Enum):
    """Short enough for three lines of an OLED, and plain enough for a child who is learning to read.

    {letter} is `View.about`, and {fingers} names `View.fingers`.
    """

    RAISE_HAND = N_("Sign a letter")
    INVITE = N_("Hello! Raise your hand and try it")
    YOUR_NAME = N_("Now spell your name")
    COPY = N_("Copy the hand")
    SIGN = N_("Sign this letter")
    SPELL = N_("Spell the word")
    AGAIN = N_("Sign {letter} once more")
    RIGHT = N_("Well done!")
    NOT_YET = N_("Not yet. Try again")
    LOOKS_LIKE = N_("Not yet. That looks like {letter}")
    OFFER = N_("To skip it, lower your hand")
    OFFER_BUTTON = N_("Keep trying, or press 1 to skip")
    MOVING_ON = N_("We will try it later")

    # One for each `Advice`, under its name.
    CLOSER = N_("Bring your hand closer")
    MORE_LIGHT = N_("I need more light")
    CUT_OFF = N_("Show your whole hand")
    BACKLIGHT = N_("Turn to face the light")
    GLOVES = N_("Take off your gloves")
    BLUR = N_("Move your hand more slowly")
    FLICKER = N_("The lamp flickers. Try another light")
    PINK_CAST = N_("All looks pink. Check the light or camera")
    SIDEWAYS = N_("The camera is not upright")
    TURN_HAND = N_("Turn your hand a little")
    UNSEEN = N_("I cannot see your hand")

    # Hints.
    STRAIGHTEN = N_("Straighten {fingers}")
    BEND = N_("Bend {fingers}")
    CURVE = N_("Curve {fingers}")
    SPREAD = N_("Spread {fingers}")
    JOIN = N_("Put {fingers} together")
    CROSS = N_("Cross {fingers}")
    UNCROSS = N_("Uncross {fingers}")
    THUMB_OUT = N_("Put the thumb out")
    THUMB_IN = N_("Tuck the thumb in")
    SPREAD_OTHERS = N_("Spread the others")
    TURN = N_("Turn your hand")
    THUMB_OVER = N_("Lay your thumb across your fingers")
    THUMB_BETWEEN = N_("Put your thumb between index and middle fingers")
    THUMB_UNDER_TWO = N_("Put your thumb under two fingers")
    THUMB_UNDER_THREE = N_("Put your thumb under three fingers")
    CLOSE_RING = N_("Make a ring of your fingers and thumb")
    OPEN_RING = N_("Curve your fingers clear of the thumb")
    POINT_UP = N_("Turn your hand up")
    POINT_DOWN = N_("Turn your hand down")
    POINT_SIDEWAYS = N_("Point sideways")
    MOVE = N_("Nearly! Now make the movement")
    KEEP_STILL = N_("That was {letter}. Keep your hand still")

    # Reading practice.
    WHAT_WORD = N_("What does the hand spell?")
    SIGN_BACK = N_("Sign what you saw")
    IT_WAS = N_("It was this. Watch it slowly")
    FASTER = N_("Well done! Now faster")

    # The end of a round.
    ALL_RIGHT = N_("All right at the first try!")
    GOOD_WORK = N_("Good work!")
    KEEP_PRACTISING = N_("Let us keep practising")

    # Menus.
    WHO = N_("Who are you?")
    STILL_YOU = N_("Are you {letter}?")
    WHICH = N_("What shall we do?")
    WHICH_SKIN = N_("Choose the hand's colour")

    # In place of those above, where the signs are numbers.
    RAISE_NUMBER = N_("Sign a number")
    SIGN_NUMBER = N_("Sign this number")
    SPELL_NUMBER = N_("Sign each digit")


FOR_NUMBERS: dict[object, Say] = {
    Say.RAISE_HAND: Say.RAISE_NUMBER,
    Say.YOUR_NAME: Say.RAISE_NUMBER,
    Say.SIGN: Say.SIGN_NUMBER,
    Say.SPELL: Say.SPELL_NUMBER,
}


@enum.unique
class Action(enum.Enum):
    """What a button or a card can do."""

    DELETE = N_("Delete")
    CLEAR = N_("Clear")
    ALPHABET = N_("Alphabet")
    SKIP = N_("Skip")
    PUPIL = N_("Who")
    ACTIVITY = N_("Menu")
    BACK = N_("Back")
    GO_ON = N_("Go on")
    GUEST = N_("Guest")
    STAY = N_("Yes")
    SOMEONE_ELSE = N_("No")
    SKIN = N_("Colour")
    REPEAT = N_("Again")
    SIGN_BACK = N_("Sign it")
    CHOOSE = N_("Choose")


def advice_for(advice: enum.Enum | None) -> Say:
    """For a sighting's `Advice`."""
    return Say[advice.name] if advice else Say.UNSEEN
