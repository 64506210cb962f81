"""The field and its pieces (1), in millimetres. A pair is the range that the book allows."""

LENGTH_MM, WIDTH_MM, CORNER_MM = 1216.0, 596.0, 105.0
GOAL_LINE_MM = LENGTH_MM / 2 - 110
AUXILIARY_MM = (8.0, 9.0)
GOAL_WIDTH_MM, GOAL_DEPTH_MM = 80.0, (45.0, 50.0)
CREASE_LENGTH_MM, CREASE_WIDTH_MM, CIRCLE_MM = 60.0, 120.0, 100.0
PUCK_MM, PUCK_HEIGHT_MM = 18.0, 6.0
STONE_MM, STONE_HEIGHT_MM, KEEPER_HEIGHT_MM = 30.0, 7.0, 14.0
# An estimate: no piece slides for longer than this after one stroke (6.2).
MOVE_S = 2.5
