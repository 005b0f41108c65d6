"""Prints each rule's numbers from an export, in JSON Lines or CSV. It uses nothing of hardwon.

hardwon report --export records.jsonl
python recount_rules.py records.jsonl
"""

import csv
import json
import math
import sys
from collections import Counter, defaultdict

FEWEST, Z = 5, 2.575829
NEVER = "9999"  # Sorts after every time.


def counts(conducts):
    seen = Counter(each["outcome"] for each in conducts)
    broken = seen["mended"] + seen["shipped"] + seen["broken"]
    fates = {name: seen[name] for name in ("mended", "shipped", "unknown")}
    return {"applied": seen["kept"] + broken, "broken": broken, **fates}


def wilson(broken, applied):
    """The share, and its lower and upper limit."""
    centre = broken + Z**2 / 2
    spread = Z * math.sqrt(broken * (applied - broken) / applied + Z**2 / 4)
    return broken / applied, *(round((centre + sign * spread) / (applied + Z**2), 4) for sign in (-1, 1))


def change(moment, earlier, later):
    """Newcombe's interval for the later share minus the earlier, if it excludes 0."""
    sides = counts(earlier), counts(later)
    if min(side["applied"] for side in sides) < FEWEST:
        return None
    (was, was_low, was_high), (now, now_low, now_high) = (wilson(it["broken"], it["applied"]) for it in sides)
    low = round(now - was - math.hypot(now - now_low, was_high - was), 4)
    high = round(now - was + math.hypot(now_high - now, was - was_low), 4)
    return {"moment": moment, "interval": [low, high]} if low > 0 or high < 0 else None


def main_worker(conducts):
    workers = Counter(", ".join(filter(None, (it["agent"], it["model"]))) for it in conducts if it["agent"])
    return min(workers, key=lambda name: (-workers[name], name), default=None)


def worker_change(moment, earlier, later):
    was, now = main_worker(earlier), main_worker(later)
    return {"moment": moment, "before": was, "after": now} if was and now and was != now else None


def of_guard(row, records):
    before, written, guarded, days = [], [], [], defaultdict(list)
    for each in records["conduct"]:
        if each["seen_in"] == "receipts" or each["at"] >= (row["admitted_at"] or NEVER):
            guarded.append(each)
        else:
            (written if each["at"] >= (row["written_at"] or NEVER) else before).append(each)
        days[each["at"][:10]].append(each)
    compared = [("admitted", before, guarded)]
    if row["written_at"]:
        compared = [("written", before, written + guarded), ("admitted", written, guarded)]
    shipped = [it for it in guarded if it["outcome"] == "shipped"]
    by_day = {day: counts(days[day]) for day in sorted(days) if day}
    return {
        "before": counts(before),
        "written": counts(written),
        "guarded": counts(guarded),
        "after": counts(written + guarded),
        "shipped_when_warned": sum(it["at"] < (row["warned_until"] or "") for it in shipped),
        "shipped_unhooked": sum(it["seen_in"] == "transcript" for it in shipped),
        "attempts": len(records["conduct"]) + len(records["looked-at"]),
        "over_time": [
            {"day": day, "applied": it["applied"], "broken": it["broken"]}
            for day, it in by_day.items()
            if it["applied"]
        ],
        "worker_changes": list(filter(None, (worker_change(*each) for each in compared))),
        "change": next(filter(None, (change(*each) for each in reversed(compared))), None),
    }


def of_advice(earlier, later, told):
    after = counts([]) | {"applied": told, "broken": later}
    periods = {"before": counts([]) | {"broken": earlier}, "written": after, "guarded": counts([])}
    return {
        **periods,
        "after": after,
        "shipped_when_warned": 0,
        "shipped_unhooked": 0,
        "attempts": told,
        "over_time": [],
        "worker_changes": [],
        "change": None,
    }


def recount(row, records):
    divide = row["written_at"] or row["admitted_at"] or ("" if row["status"] == "synced" else NEVER)
    earlier = sum(each["at"] < divide for each in records["correction"])
    later = len(records["correction"]) - earlier
    numbers = of_guard(row, records) if row["mode"] else of_advice(earlier, later, len(records["told"]))
    return {"lesson": row["lesson"], **numbers, "corrected_before": earlier, "corrected_after": later}


by_lesson = defaultdict(lambda: defaultdict(list))
with open(sys.argv[1], encoding="utf-8-sig", newline="") as file:
    for record in csv.DictReader(file) if sys.argv[1].lower().endswith(".csv") else map(json.loads, file):
        by_lesson[record.get("lesson")][record["record"]].append(record)
for records in by_lesson.values():
    for row in records["row"]:
        print(json.dumps(recount(row, records)))
