"""The default and allowed sizes of a board chair, in metres and degrees. Unlike `boards`, this is quick to import."""

BOARD_DEFAULTS = {
    "seat_height": 0.45, "seat_depth": 0.42, "seat_width": 0.46, "seat_slope": 3.0, "back_angle": 102.0,
    "back_height": 0.45,
}  # fmt: skip
BOARD_RANGES = {
    "seat_height": (0.18, 0.8), "seat_depth": (0.2, 0.66), "seat_width": (0.22, 0.85), "seat_slope": (-5.0, 15.0),
    "back_angle": (88.0, 130.0), "back_height": (0.16, 0.9), "arm_height": (0.1, 0.33),
}  # fmt: skip
