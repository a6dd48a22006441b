"""A phone or tablet as the camera."""
