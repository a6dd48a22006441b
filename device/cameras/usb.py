"""The webcams' numbers, for the settings page."""

from device.cameras.webcam import webcams


def usb_camera_numbers() -> list[int]:
    return [webcam.number for webcam in webcams()]
