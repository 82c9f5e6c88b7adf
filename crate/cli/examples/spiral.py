"""Builds a rainbow staircase. Run it as: CAIRN_LINK='LINK' python3 spiral.py

Any arguments go to `cairn bot`, such as --link-file FILE.
"""

import colorsys
import contextlib
import json
import math
import subprocess
import sys

command = ["cairn", "bot", "--name", "Python", *sys.argv[1:]]
bot = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def call(op, **fields):
    with contextlib.suppress(BrokenPipeError):  # A bot that has ended has said why.
        bot.stdin.write(json.dumps({"op": op, **fields}).encode() + b"\n")
    reply = json.loads(bot.stdout.readline() or sys.exit(bot.wait()))
    if "error" in reply:
        bot.stdin.close()  # The bot then ends, with this error's message and code.
        sys.exit(bot.wait())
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
