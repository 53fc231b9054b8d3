import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.errors import ModelError
from appliance.reading.classifier import Classifier
from appliance.reading.model import Model
from appliance.station.model_store import ModelStore


def model(number, alphabet="lsm"):
    return Model("new", b"0000TFL3%d" % number, alphabet, ("A", "B"))


def opened(store, alphabet="lsm"):
    return store.open(alphabet, lambda model: model)


@pytest.fixture
def store(tmp_path):
    return ModelStore(tmp_path / "models")


def test_an_empty_store_gives_the_shipped_models_and_writes_nothing(store):
    assert store.alphabets() == ["lsm", "asl", "asl-numbers"]
    result = opened(store, "asl")
    assert (result.name, result.value.alphabet, result.fault) == ("shipped-asl", "asl", "")
    assert not store.folder.exists()
    with pytest.raises(ModelError, match=r"^lse: no model reads"):
        opened(store, "lse")


def test_a_taken_name_gets_a_number_and_the_same_file_is_kept_once(store):
    names = [store.add(model(number), "Class.tflite").name for number in (1, 2, 3, 1)]
    assert names == ["class", "class-2", "class-3", "class"]
    assert opened(store).value.network == model(1).network
    assert len(list(store.folder.iterdir())) == 3


@given(st.text(max_size=300) | st.sampled_from(["../../x", "shipped-lsm", "shipped-asl", ".", "İ" * 60]))
def test_any_name_stays_in_the_folder_and_can_be_found(name):
    with tempfile.TemporaryDirectory() as folder:
        store = ModelStore(Path(folder))
        stored = store.add(model(1), name)
        assert list(store.folder.iterdir()) == [stored.path]
        assert store.find(stored.name) == store.active("lsm") == stored


@given(st.lists(st.sampled_from([0, 1, 2, 3, "back"]), max_size=12))
def test_choices_and_rollbacks_behave_as_a_stack(steps):
    with tempfile.TemporaryDirectory() as folder:
        store, stack = ModelStore(Path(folder)), ["shipped-lsm"]
        for step in steps:
            if step != "back":
                name = store.add(model(step), f"m{step}").name
                stack = [*(other for other in stack if other != name), name]
            elif len(stack) > 1:
                stack.pop()
                assert store.previous(store.active("lsm")).name == stack[-1]
                store.retire(store.active("lsm"))
            else:
                with pytest.raises(ModelError, match="no model came before"):
                    store.previous(store.active("lsm"))
            assert store.active("lsm").name == stack[-1]


def test_a_damaged_model_gives_way_to_the_one_before_until_it_is_mended(store):
    store.add(model(1), "old")
    path = store.add(model(2), "new").path
    whole, before = path.read_bytes(), store.stamp("lsm")
    path.write_bytes(whole[:-20])
    damaged = store.stamp("lsm")
    assert (opened(store).name, opened(store).fault.startswith(str(path))) == ("old", True)
    path.write_bytes(whole)
    assert (opened(store).name, opened(store).fault) == ("new", "")
    assert before != damaged != store.stamp("lsm")


def test_a_model_that_cannot_be_built_on_gives_way_too(store):
    store.add(model(1), "junk")
    result = store.open("lsm", Classifier)
    assert (result.name, result.fault.split(":")[0]) == ("shipped-lsm", "junk")
    store.add(model(1, "lse"), "only")
    with pytest.raises(ModelError, match=r"^only: "):
        store.open("lse", Classifier)


def test_the_stamp_ignores_what_does_not_concern_the_alphabet(store):
    first = store.add(model(1), "first")
    stamp = store.stamp("lsm")
    store.add(model(2, "asl"), "other")
    store.use(first)
    assert store.stamp("lsm") == stamp
    store.use(store.find("shipped-lsm"))
    assert store.stamp("lsm") != stamp


def test_a_store_of_the_first_release_opens_whole(store):
    shutil.copytree(Path(__file__).with_name("fixtures") / "models-1", store.folder)
    assert [(each.alphabet, each.name) for each in store.models() if not each.is_shipped] == [
        ("lse", "vowels"),
        ("lsm", "spring"),
        ("lsm", "autumn"),
    ]
    for alphabet, name in [("lsm", "spring"), ("lse", "vowels")]:
        result = store.open(alphabet, Classifier)
        assert (result.name, result.fault, result.value.model.labels) == (name, "", ("A", "E"))
    assert store.previous(store.active("lsm")).name == "shipped-lsm"
