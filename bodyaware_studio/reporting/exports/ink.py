"""The colours, line widths and dash patterns of the technical drawings. Lengths are millimetres on the page."""

BLACK, RED, BLUE, GREY = "#000000", "#b3261e", "#1d4f91", "#777777"
THICK_MM, THIN_MM = 0.25, 0.1
DASHED, CENTRE_LINE = (1.0, 0.6), (5.0, 1.0, 1.0, 1.0)
