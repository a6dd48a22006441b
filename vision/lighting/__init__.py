"""The one model of light: a picture is the reference's inks, times shading, plus glare. See docs/vision.md."""
