"""What some names mean in Python, JavaScript and Go and their standard libraries."""

from __future__ import annotations

from hardwon.learn.drafter.syntax import kinds

# Right nearly wherever they stand, so a fix at one call says nothing about the next.
GENERAL = kinds(
    "abs all any bool bytes dict enumerate filter float getattr hasattr int isinstance iter len list map max "
    "min next print range repr reversed set setattr sorted str sum super tuple type zip "
    "Array Boolean Number Object String append make new string "
    "apply call concat extend format items join keys lower pop push replace replaceAll slice split strip "
    "trim update upper values"
)
# Built-ins that a module also offers under the same name, with other behaviour.
SHADOWED = kinds("open input range map filter zip pow compile isNaN isFinite escape setTimeout")
# Their keywords are data, or belong to another function.
PASS_THROUGH = kinds(
    "partial partialmethod dict OrderedDict defaultdict SimpleNamespace format update replace _replace "
    "assign bind call apply"
)
# Options whose absence is a fault, whatever value one call gives them.
PRECAUTIONS = kinds("timeout deadline signal encoding errors newline stacklevel tz tzinfo context ctx cwd")
# Short method names that only one standard type has.
UNAMBIGUOUS = kinds("substr rmdir isAlive utcnow")
SYNONYMS = (kinds("on addListener"), kinds("off removeListener"))
