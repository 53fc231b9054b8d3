"""The networks, how they are fitted and how they become one `.tflite`."""
