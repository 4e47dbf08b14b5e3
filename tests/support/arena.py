"""A made-up match: a walled arena with pillars, and players who run round it."""

import math

from cues import write_lines

CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]
SAMPLES_PER_SECOND = 20


def write_level(path):
    boxes = [((-16, -1, -16), (16, 0, 16)), ((-16, 0, -16), (-15, 4, 16)),
             ((15, 0, -16), (16, 4, 16)), ((-16, 0, -16), (16, 4, -15)),
             ((-16, 0, 15), (16, 4, 16)), ((-2.5, 0, -2.5), (2.5, 3, 2.5))]
    boxes += [((x - 0.6, 0, z - 0.6), (x + 0.6, 4, z + 0.6))
              for x in (-11, 0, 11) for z in (-11, 0, 11) if x or z]
    lines = []
    for number, box in enumerate(boxes):
        lines += ["v " + " ".join(str(box[end][axis]) for axis, end in enumerate(corner))
                  for corner in CORNERS]
        lines += ["f " + " ".join(str(8 * number + corner) for corner in face) for face in FACES]
    path.write_text("\n".join(lines) + "\n")
    return path


def head_at(player, t):
    """Between the middle block and the pillars, at about 5 m/s."""
    radius = 4.5 + player % 5 + 0.4 * math.sin(1.3 * t + player)
    angle = (-1) ** player * 5 * t / (4.5 + player % 5) + 2.4 * player
    return [radius * math.sin(angle), 1.6, radius * math.cos(angle)]


def sample(player, t):
    (x, y, z), (next_x, _, next_z) = head_at(player, t), head_at(player, t + 0.01)
    x, z = round(x, 3), round(z, 3)
    return {"t": t, "player": player, "head": [x, y, z], "chest": [x, 1.3, z], "root": [x, 0, z],
            "facing": round(math.degrees(math.atan2(next_x - x, next_z - z)), 1)}


def write_match(folder, players, seconds):
    """Returns the arguments of `camsync feed`."""
    ids = range(1, players + 1)
    track = write_lines(folder / "match.jsonl", *(
        sample(player, step / SAMPLES_PER_SECOND)
        for step in range(seconds * SAMPLES_PER_SECOND) for player in ids))
    events = write_lines(folder / "events.jsonl", *(
        {"t": 0, "roster": player, "name": f"Runner {player}"} for player in ids))
    return "--track", track, "--events", events
