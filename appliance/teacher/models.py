"""Listing, installing, choosing, rolling back and removing models."""

import contextlib
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from appliance.errors import FingerspellError, ModelError
from appliance.reading.model import LARGEST_BYTES, Model, load_model, parse_model
from appliance.station.home import Home
from appliance.station.model_check import check_model
from appliance.station.model_store import ModelStore, StoredModel
from appliance.station.settings import read_table
from appliance.station.settings_file import change_settings
from appliance.station.status import read_status
from appliance.teacher.receipt import Receipt
from appliance.teacher.settings import current_settings
from appliance.translation import N_, _

SWITCH_WAIT_SECONDS = 30  # the station needs under one; the rest is for a busy machine
IN_USE, CHOSEN, KEPT, DAMAGED = N_("in use"), N_("chosen"), N_("kept"), N_("damaged")


@dataclass(frozen=True)
class Listed:
    stored: StoredModel
    state: str
    model: Model | None
    """Without its network. None if it is damaged."""
    fault: str = ""


def list_models(home: Home) -> list[Listed]:
    """The station's alphabet comes first, and in each alphabet the chosen model."""
    current = current_settings(home).alphabet
    models = sorted(
        ModelStore(home.models).models(), key=lambda model: (model.alphabet != current, model.alphabet)
    )
    rows = []
    for stored in models:
        is_chosen = stored == next(model for model in models if model.alphabet == stored.alphabet)
        state = (IN_USE if stored.alphabet == current else CHOSEN) if is_chosen else KEPT
        try:
            rows.append(Listed(stored, state, replace(load_model(stored.path), network=b"", attachments={})))
        except ModelError as error:
            rows.append(Listed(stored, DAMAGED, None, str(error)))
    return rows


def receive(content: bytes, name: str, labels: Sequence[str] | None, alphabet: str) -> Model:
    """A model that was sent, of which `content` may be only the start if it is too large."""
    if len(content) > LARGEST_BYTES:
        raise ModelError(
            _("{path}: larger than {most} MB, the limit for a model", path=name, most=LARGEST_BYTES // 2**20)
        )
    return parse_model(content, name, labels, alphabet)


def try_model(model: Model, force: bool = False) -> str:
    """The trial's verdict on a model that is fit to use. `force` trusts its labels."""
    trial = check_model(model, force)
    facts = {"name": model.name, "labels": len(model.labels), "ms": trial.milliseconds}
    if not trial.readings:
        return _(
            "{name}: {labels} labels, {ms:.1f} ms a hand; "
            "{alphabet} has no reference hands to check its labels against",
            alphabet=model.alphabet,
            **facts,
        )
    return _(
        "{name}: {labels} labels, {ms:.1f} ms a hand, {right} of {hands} reference hands read right",
        right=trial.right,
        hands=len(trial.readings),
        **facts,
    )


def keep(home: Home, model: Model, name: str) -> StoredModel:
    """Store a model that passed `try_model`, without switching to it."""
    store = ModelStore(home.models)
    with home.changing(), store.changing():
        return store.add(_normalised(model), name, choose=False)


def install(home: Home, model: Model, name: str, keep_alphabet: bool = False) -> Receipt:
    """Store a model that passed `try_model`, and switch to it."""
    model = _normalised(model)
    return _choose(home, model.alphabet, keep_alphabet, lambda store: store.add(model, name))


def use(home: Home, name: str, keep_alphabet: bool = False) -> Receipt:
    home.require_writable()
    stored = ModelStore(home.models).find(name)
    load_model(stored.path)  # the card may have damaged it since its trial
    return _choose(home, stored.alphabet, keep_alphabet, lambda store: store.use(store.find(name)))


def previous(home: Home) -> StoredModel | None:
    """The model that `roll_back` would return to."""
    store = ModelStore(home.models)
    with contextlib.suppress(ModelError):
        return store.previous(store.active(current_settings(home).alphabet))
    return None


def roll_back(home: Home) -> Receipt:
    store = ModelStore(home.models)
    with home.changing(), store.changing():
        leaving = store.active(current_settings(home).alphabet)
        stored = store.previous(leaving)
        load_model(stored.path)  # never from a sound model to a damaged one
        # In this order, a power cut between the two never leaves the station's alphabet without a model.
        if switches := stored.alphabet != leaving.alphabet:
            change_settings(home, {"alphabet": stored.alphabet})
        store.retire(leaving)
    line = _("The model for {alphabet} is {name} again.", alphabet=stored.alphabet, name=stored.name)
    return _await_station(home, stored, switches, line)


def remove(home: Home, name: str) -> Receipt:
    store = ModelStore(home.models)
    with home.changing(), store.changing():
        stored = store.find(name)
        if stored.alphabet == current_settings(home).alphabet and stored == store.active(stored.alphabet):
            raise ModelError(
                _("{name}: it is in use; first choose another with: fingerspell model use", name=stored.name)
            )
        store.remove(stored)
    return Receipt([_("Removed {name}.", name=stored.name)])


def _normalised(model: Model) -> Model:
    return replace(model, alphabet=model.alphabet.lower())


def _choose(
    home: Home, alphabet: str, keep_alphabet: bool, choose: Callable[[ModelStore], StoredModel]
) -> Receipt:
    store, warnings = ModelStore(home.models), []
    with home.changing(), store.changing():
        left = alphabet if keep_alphabet else current_settings(home).alphabet
        if switches := left != alphabet:
            read_table(home.settings)  # if it is too damaged to change, refuse while nothing has changed
        # What is left takes the turn just before, so that a rollback returns to it.
        before = store.use(store.active(left)).name if left in store.alphabets() else ""
        stored = choose(store)
        try:
            if switches:
                change_settings(home, {"alphabet": alphabet})
        except (FingerspellError, OSError) as error:
            warnings.append(_("the station stays with {alphabet}: {cause}", alphabet=left, cause=error))
    if stored.name == before:
        line = _("The model for {alphabet} is already {name}.", alphabet=alphabet, name=stored.name)
    else:
        line = _("The model for {alphabet} is now {name}.", alphabet=alphabet, name=stored.name)
    return Receipt([line], warnings) if warnings else _await_station(home, stored, switches, line)


def _await_station(home: Home, stored: StoredModel, switched: bool, line: str) -> Receipt:
    """Add what the running station has made of the change, which stands whatever it does."""
    try:
        return Receipt([line, _stations_answer(home, stored, switched)])
    except FingerspellError as error:
        return Receipt([line], [str(error)])


def _stations_answer(home: Home, stored: StoredModel, switched: bool) -> str:
    deadline = time.monotonic() + SWITCH_WAIT_SECONDS
    while status := read_status(home):
        if status.model == stored.name:
            return _("The station is reading with it.")
        if status.alphabet not in ("", stored.alphabet) and not switched:
            return _(
                "The station is reading {now}, and will use it for {later}.",
                now=status.alphabet,
                later=stored.alphabet,
            )
        if (chosen := ModelStore(home.models).active(stored.alphabet).name) != stored.name:
            return _("Someone has since chosen {name}.", name=chosen)
        if time.monotonic() > deadline:
            raise FingerspellError(
                _("{name}: the station has not taken it up; see: fingerspell status", name=stored.name)
            )
        time.sleep(0.05)
    return _("The station is not running; it will use this model when it starts.")
