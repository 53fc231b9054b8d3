"""The errors that a user can mend."""


class FingerspellError(Exception):
    """Its message is one line that names the file or device and the next step."""


class MediaError(FingerspellError):
    """A picture or video cannot be read."""


class ModelError(FingerspellError):
    """A model file cannot be used."""


class DeviceError(FingerspellError):
    """A camera, display or other device is absent or has failed."""


class SettingsError(FingerspellError):
    """A setting is unknown or has a bad value."""
