"""Builds a rainbow staircase. Run it as: python3 spiral.py LINK"""

import colorsys
import json
import math
import subprocess
import sys

command = ["cairn", "bot", sys.argv[1], "--name", "Python"]
bot = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")


def call(op, **fields):
    print(json.dumps({"op": op, **fields}), file=bot.stdin, flush=True)
    reply = json.loads(bot.stdout.readline() or sys.exit(bot.wait()))
    if "error" in reply:
        raise RuntimeError(reply["error"])
    return reply["ok"]


x, y, z = (math.floor(feet) for feet in call("status")["player"]["position"])
for step in range(48):
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(step / 48, 0.7, 1))
    east, south = round(5 * math.cos(step / 4)), round(5 * math.sin(step / 4))
    at = [x - 12 + east, y + step // 2, z + south]
    call("cylinder", base=at, radius=1, height=1, voxel=1 << 24 | red << 16 | green << 8 | blue)
call("say", text="Mind the steps.")

bot.stdin.close()  # The bot delivers everything, and then exits.
sys.exit(bot.wait())
