"""Floors for the shipped models, through `read`, on real people whom they never learned from.

Each floor is a little under what is measured, so that another processor's rounding passes and a worse model,
tracker or decoder does not. Raise it when the product improves. docs/measurements.md has the full figures.
"""

import json
import tomllib
from pathlib import Path

import pytest

from appliance.reading.model import load_model, shipped_model
from training.sources import left_out

ASL_PHOTOS = [f"asl/photos/{signer}" for signer in ("arun/s01", "unsw/s01", "ikedyike/s01", "cankaya/s01")]


@pytest.fixture
def read(fingerspell, data):
    """Each file's label, which is its folder's name, and its reading."""

    def read_folders(alphabet, folders):
        status, out, _ = fingerspell(
            "read", "--json", "--alphabet", alphabet, *(data / name for name in folders)
        )
        assert status == 0
        return [(Path(line["file"]).parent.name, line) for line in map(json.loads, out.splitlines())]

    return read_folders


def share(truths):
    truths = list(truths)
    return sum(truths) / len(truths)


def edits(one, other):
    row = list(range(len(other) + 1))
    for at, letter in enumerate(one, 1):
        above, row = row, [at]
        for column, another in enumerate(other):
            row.append(min(above[column] + (letter != another), above[column + 1] + 1, row[-1] + 1))
    return row[-1]


@pytest.mark.parametrize("alphabet", ["lsm", "asl"])
def test_no_shipped_model_learned_from_these_people(alphabet):
    public = tomllib.loads((Path(__file__).parents[1] / "training/public.toml").read_text("utf-8"))
    card = json.dumps(load_model(shipped_model(alphabet)).card, ensure_ascii=False)
    for source in ("arun", "unsw", "ikedyike", "cankaya", "tec", "lara", "aslearn", "alligator", "pwa"):
        assert public[source]["measure_only"] and public[source]["credit"] not in card


@pytest.mark.parametrize(
    ("alphabet", "folders", "best", "shown", "wrong"),
    [("lsm", ["lsm/photos/tec"], 0.9, 0.85, 0.05), ("asl", ASL_PHOTOS, 0.88, 0.85, 0.08)],
    ids=["lsm", "asl"],
)
def test_photos(read, alphabet, folders, best, shown, wrong):
    still = load_model(shipped_model(alphabet)).manual_alphabet.still_letters
    photos = [(label, photo) for label, photo in read(alphabet, folders) if label in still]
    figures = (
        share(photo["best"] == label for label, photo in photos),
        share(photo["text"] == label for label, photo in photos),
        share(photo["text"] not in ("", label) for label, photo in photos),
    )
    print(len(photos), "photos: best guess right, shown right, shown wrong:", figures)
    assert figures[0] >= best and figures[1] >= shown and figures[2] <= wrong


def test_numbers(read):
    signers = left_out("asl-numbers", "test")[:10]
    photos = read("asl-numbers", [f"asl-numbers/photos/{signer}" for signer in signers])
    right = share(photo["text"] == label for label, photo in photos)
    print(len(photos), "photos: shown right:", right)
    assert right >= 0.96


@pytest.mark.parametrize(
    ("alphabet", "folder", "floor"),
    [pytest.param("asl", "asl/clips/pwa", 0.76, marks=pytest.mark.slow), ("lsm", "lsm/clips/tec", 0.75)],
)
def test_clips_of_one_letter(read, alphabet, folder, floor):
    clips = read(alphabet, [folder])
    right = share(clip["text"] == label for label, clip in clips)
    print(len(clips), "clips: exactly right:", right)
    assert right >= floor


@pytest.mark.parametrize(
    ("folder", "ceiling"),
    [pytest.param("asl/clips/aslearn", 0.14, marks=pytest.mark.slow), ("asl/clips/alligator", 0.24)],
)
def test_words(read, folder, ceiling):
    words = [(label, clip["text"].replace(" ", "")) for label, clip in read("asl", [folder])]
    errors = sum(edits(*pair) for pair in words) / sum(len(label) for label, _ in words)
    print(len(words), "words: character errors:", errors)
    assert errors <= ceiling


@pytest.mark.slow
def test_whole_word_signs_type_few_letters(read):
    clips = read("lsm", ["other/clips/signs"])
    strays = sum(len(clip["letters"]) for _, clip in clips) / len(clips)
    print(len(clips), "signs: letters a clip:", strays)
    assert strays < 0.4
