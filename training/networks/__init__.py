"""The networks, how they are fitted and how they become one `.tflite`."""

DEFAULT = "default"
NETWORKS = (DEFAULT, "1", "2", "3", "4", "5", "landmark-cnn")
