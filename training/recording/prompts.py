"""What the recorder says, beside what lessons say too."""

import enum

from appliance.translation import N_


class Prompt(enum.Enum):
    CONSENT = N_("May I save pictures of your hand, with no face or room?")
    VARY = N_("Slowly turn and move your hand")
    SLOWER = N_("More slowly")
    SAME_SHAPE = N_("Keep the shape, or press 2 to redo")
    MAKE = N_("Make this letter and hold it")
    HOLD_START = N_("Hold still where the letter starts")
    MOVE = N_("Now make the movement, and stop")
    LOWER = N_("Good! Lower your hand")
    HOLD_END = N_("Again, and stop before you lower your hand")
    TOO_LONG = N_("Too long. Lower your hand and try again")
    FINISHED = N_("You have finished. Thank you!")
    STOPPED = N_("We have stopped. What you recorded is saved.")
    NOTHING_SAVED = N_("Nothing was saved.")


class Key(enum.Enum):
    """What a button does."""

    YES = N_("Yes")
    NO = N_("No")
    SKIP = N_("Skip")
    REDO = N_("Redo")
    STOP = N_("Quit")
