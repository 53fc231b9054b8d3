import pytest

from appliance.alphabets import DEFAULT_ALPHABET, REST, shipped_alphabet, shipped_names
from appliance.alphabets.storage import to_members
from appliance.reading.model import load_model, parse_model, shipped_model
from tools.pack import packed


def test_the_default_comes_first_and_no_other_name_is_a_path():
    assert shipped_names()[0] == DEFAULT_ALPHABET and "asl" in shipped_names()
    with pytest.raises(KeyError):
        shipped_alphabet("../alphabets/lsm")


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_model_holds_its_alphabets_folder(name):
    carried, source = (
        to_members(load_model(shipped_model(name)).manual_alphabet),
        to_members(shipped_alphabet(name)),
    )
    differing = [member for member in carried | source if carried.get(member) != source.get(member)]
    assert not differing, "run `make pack`"


@pytest.mark.parametrize("name", shipped_names())
def test_every_letter_can_be_drawn(name):
    alphabet = shipped_alphabet(name)
    assert {*alphabet.letters, REST} <= {*alphabet.poses}
    assert bool(alphabet.movement_weights) == bool(alphabet.moving_letters)


def test_packing_keeps_the_network_and_changes_nothing_the_second_time(tmp_path):
    before = load_model(shipped_model("asl"))
    (path := tmp_path / "asl.tflite").write_bytes(packed(shipped_model("asl")))
    after = parse_model(path.read_bytes(), before.name)
    assert (after.network, after.card, after.attachments) == (before.network, before.card, before.attachments)
    assert after.own_alphabet.letters == shipped_alphabet("asl").letters and "pose" in after.inputs
    assert packed(path) == path.read_bytes()
