"""An Excel cell's value, rounded and labelled as its format shows it."""

import datetime
import re
from decimal import ROUND_HALF_UP, Decimal

from brain.common.text import one_line


def shown(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, datetime.timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else one_line(str(value), 50_000)
    style = (number_format or "").split(";")[0]
    pattern = re.sub(r'"[^"]*"|\[[^]]*\]|\\.', "", style)
    number = Decimal(f"{value:.15g}") * (100 if "%" in pattern else 1)
    if (places := re.search(r"\.(0+)(?![0#Ee])", pattern)) and abs(number) < 10**12:
        number = number.quantize(Decimal(10) ** -len(places[1]), ROUND_HALF_UP)
    else:
        number = number.normalize()
    digits = pattern.count("0") if re.fullmatch("[0 -]+", pattern) else 0
    text = f"{number:f}".zfill(digits) + ("%" if "%" in pattern else "")
    # A currency or unit, which the format puts before or after the number.
    unit = re.search(r'\[\$([^]-]+)|"\s*([^"\s][^"]*)"|([€£¥]|(?<!\[)\$)', style)
    if unit is None or re.search(r"[0#],+(?![0#,])", pattern):  # the latter counts in thousands
        return text
    name = one_line(unit[1] or unit[2] or unit[3])
    return f"{text} {name}" if re.search("[0#]", style[: unit.start()]) else f"{name} {text}"
