import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Before NumPy loads: its idle threads would spin.

import cv2
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

cv2.setNumThreads(1)  # The tests already run in parallel.
