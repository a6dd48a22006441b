"""The one model of light: a picture is the reference, recoloured, times shading, plus glare."""
