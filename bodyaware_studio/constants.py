"""Physical constants that both the simulator and the structural checks use."""

GRAVITY = 9.81  # m/s², standard gravity to three figures
