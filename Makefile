# DATA is the folder of public data that docs/training.md describes. Only the last two groups need it.
PYTHON ?= python3
DATA ?= data
BIN := .venv/bin
MEDIAPIPE := .venv-mediapipe/bin
INSTALL := install --quiet --disable-pip-version-check --no-compile
ON_BOOKWORM := alphabets classroom console devices reading screens test_media.py vision/test_tracker.py \
	activities/test_whole_lesson.py spelling/test_moving_letters.py station/test_model_command.py
LEFT_OUT := build/left-out

.PHONY: demo test lint test-mediapipe test-bookworm test-long test-packaging test-kills test-soak test-picamera2 \
	test-upgrade test-arm test-vm screenshots models left-out tracker follower scout poses movements pack accuracy teacher \
	words pace rooms marking true-marks new-alphabets report-speed bench reproduce
.DELETE_ON_ERROR:

demo: .venv/station
	$(BIN)/fingerspell demo

.venv/station: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip $(INSTALL) --editable .
	touch $@

.venv/dev: .venv/station
	$(BIN)/python -m pip $(INSTALL) --editable '.[dev]'
	touch $@

# mediapipe 0.10.18 needs Python 3.12 or older, and pins a numpy that TensorFlow cannot use.
# The first install fetches the hand networks, which two at once would fight over.
.venv-mediapipe/ready: pyproject.toml | .venv/station
	$(PYTHON) -m venv .venv-mediapipe
	$(MEDIAPIPE)/python -m pip $(INSTALL) --editable '.[devices,mediapipe,test]'
	touch $@

# What CI runs

test: .venv/dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal --durations 10

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

test-mediapipe: .venv-mediapipe/ready
	$(MEDIAPIPE)/pytest tests/vision/test_mediapipe.py

# Only what an older numpy, Pillow, luma or Flask can change.
test-bookworm: | .venv/station
	PYTHON=$(PYTHON) tests/deploy/bookworm.sh build/bookworm $(addprefix tests/,$(ON_BOOKWORM))

# Long checks. The last four need root.

test-long: .venv/dev
	$(BIN)/pytest -m slow tests/training tests/test_real_hands.py tests/deploy/test_ssh.py

test-packaging: .venv/dev
	$(BIN)/pytest -m slow tests/deploy/test_packaging.py

test-kills: .venv/dev
	$(BIN)/pytest -m slow -s tests/station/test_power_cuts.py tests/teacher

test-soak: .venv/dev
	$(BIN)/pytest -m slow -s tests/station/test_soak.py tests/vision

test-picamera2: .venv/dev
	$(BIN)/pytest -m slow -s tests/deploy/test_camera_library.py

test-upgrade: .venv/dev
	$(BIN)/pytest -m slow -x -v tests/deploy/test_upgrade.py

test-arm: .venv/dev
	$(BIN)/pytest -m slow tests/deploy/test_arm.py

test-vm: .venv/dev
	$(BIN)/pytest -m slow -x -v tests/deploy/test_vm.py

screenshots: .venv/dev
	$(BIN)/python -m tools.screenshots docs/images
	$(BIN)/python -m tools.console_screenshots docs/images

# Rebuilding what is committed

models: .venv/dev
	$(BIN)/fingerspell train $(DATA) --alphabet lsm --output models/lsm.tflite
	$(BIN)/fingerspell train $(DATA) --alphabet asl --output models/asl.tflite
	$(BIN)/fingerspell train $(DATA) --alphabet lsm --network 5 --output models/lsm-paper.tflite
	$(BIN)/fingerspell train $(DATA)/asl-numbers --draw all --leave-out test,tune --output models/asl-numbers.tflite
	$(BIN)/python -m tools.pack --unpack asl-numbers
	for name in lsm asl lsm-paper asl-numbers; do \
		$(BIN)/python -m training.card models/$$name.tflite > models/$$name.md || exit; done

tracker: .venv/dev
	mkdir -p build
	$(BIN)/python -m tools.tracker full $(DATA) build/hand_landmark_int8.tflite

follower scout: .venv/dev .venv-mediapipe/ready
	mkdir -p build
	$(BIN)/python -m tools.tracker $@ $(DATA) build/hand_$@_int8.tflite \
		--start $$(find .venv-mediapipe -name hand_landmark_lite.tflite)

poses: .venv/dev
	$(BIN)/python -m tools.poses $(DATA) --sheets docs/images
	$(MAKE) pack

movements: .venv/dev
	$(BIN)/python -m tools.movements $(DATA)
	$(MAKE) pack

pack: .venv/dev
	$(BIN)/python -m tools.pack

# The figures in the docs

left-out: $(LEFT_OUT)/lsm.tflite $(LEFT_OUT)/asl.tflite

$(LEFT_OUT)/%.tflite: | .venv/dev
	$(BIN)/fingerspell train $(DATA) --alphabet $* --leave-out test,conditions --output $@

# No model learns from ASL's test signers, so they measure the shipped file itself.
EVALUATE := $(BIN)/fingerspell evaluate
accuracy: left-out
	$(EVALUATE) $(DATA)/lsm/photos $(DATA)/other/photos --conditions --signers test \
		--model $(LEFT_OUT)/lsm.tflite --out $(LEFT_OUT)/lsm
	$(EVALUATE) $(DATA)/asl/photos --conditions --signers test --model models/asl.tflite --out $(LEFT_OUT)/asl
	$(EVALUATE) $(DATA)/asl/landmarks/google.npz --signers test --model models/asl.tflite --out $(LEFT_OUT)/fluent
	$(EVALUATE) $(DATA)/asl/photos $(DATA)/other/photos --signers test,conditions \
		--model $(LEFT_OUT)/asl.tflite --out $(LEFT_OUT)/conditions
	$(EVALUATE) $(DATA)/asl-numbers --alphabet asl-numbers --signers test --out $(LEFT_OUT)/asl-numbers

new-alphabets: left-out
	$(BIN)/python -m studies.new_alphabets $(DATA) $(LEFT_OUT)/lsm.tflite letters rebuilt

teacher: left-out
	$(BIN)/python -m studies.teacher $(DATA) $(LEFT_OUT)/lsm.tflite $(LEFT_OUT)/asl.tflite

words: left-out
	$(BIN)/python -m studies.words $(DATA) --models $(LEFT_OUT)

pace: left-out
	$(BIN)/python -m studies.pace $(DATA) --models $(LEFT_OUT)

marking: left-out
	$(BIN)/python -m studies.marking $(DATA) $(LEFT_OUT)/lsm.tflite $(LEFT_OUT)/asl.tflite

rooms: .venv/dev
	$(BIN)/python -m studies.rooms $(DATA)

true-marks: .venv/dev
	$(BIN)/python -m studies.true_marks $(DATA)

report-speed: .venv/dev
	$(BIN)/python -m studies.report_speed

reproduce: .venv/dev
	$(BIN)/python -m studies.reproduce $(DATA) build/reproduce

# The speed was not tuned to these clips. The empty room is one frame of a real one, held.
bench: .venv-mediapipe/ready
	mkdir -p build
	ffmpeg -v error -y -i $(DATA)/other/clips/intel/visitors/1.mp4 -frames:v 1 build/room.png
	$(MEDIAPIPE)/fingerspell bench --alphabet asl $(addprefix $(DATA)/asl/clips/aslearn/,INK PACK TAP VIOLIN XRAY)
	$(MEDIAPIPE)/fingerspell bench $(addprefix $(DATA)/lsm/clips/tec/,J RR Z)
	$(MEDIAPIPE)/fingerspell bench build/room.png build/room.png
	$(MEDIAPIPE)/fingerspell bench $(DATA)/other/clips/intel/no-hands
