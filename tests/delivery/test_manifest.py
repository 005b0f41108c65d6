from hypothesis import given
from hypothesis import strategies as st

from hardwon.core import fence
from hardwon.core.item import MIN_BUDGET, OFF_SWITCH, SCOPES, Item
from hardwon.delivery.manifest import Audience, budget_for, build


def item(id, body="Do it.", **values):
    defaults = {"id": id, "version": "v", "twin": id, "body": body, "kind": "fact", "status": "admitted"}
    values = defaults | {"scope": "repo", "native": "", "location": f"pages/{id}"} | values
    return Item(values.get(name) for name in Item.__slots__)


def skill(id, body="Do it.", **values):
    return item(id, body, **{"kind": "skill", "name": id, "heading": id, "description": "When."} | values)


def manifest_of(items, budget=9000, limit=None, occasion="here", **audience):
    return build(items, items, Audience("codex", budget, **audience), occasion, limit)


def forms(manifest):
    return {each.item.id: each.form for each in manifest.selected}


def reasons(manifest):
    return {each.id: reason for each, reason in manifest.left_out}


words = st.builds(
    lambda unit, times: unit * times,
    st.sampled_from(["word ", "🔒", "部署\n", "</hardwon-lessons>", "x"]),
    st.sampled_from([1, 5, 40, 200, 3000]),
)
fields = st.fixed_dictionaries(
    {
        "body": words,
        "kind": st.sampled_from(["fact", "skill"]),
        "status": st.sampled_from(["admitted", "admitted", "admitted", "synced", "proposed", "rejected"]),
        "scope": st.sampled_from(SCOPES),
        "severity": st.sampled_from([None, "must", "prefer"]),
        "name": st.sampled_from([None, "a", "b", "c", "d"]),
        "description": st.none() | words,
        "workflow": st.sampled_from([None, None, "release"]),
        "off": st.sampled_from([False, False, True]),
        "stale": st.sampled_from([None, None, "moved"]),
    }
)
many = st.lists(fields, max_size=25).map(lambda rows: [item(f"id{n}z", **row) for n, row in enumerate(rows)])
budgets = st.integers(MIN_BUDGET, 9000)


@given(many, budgets, words, st.sampled_from([None, "release"]))
def test_a_manifest_keeps_its_budget_and_accounts_for_every_item(items, budget, occasion, workflow):
    manifest = manifest_of(items, budget, occasion=occasion, workflow=workflow)
    assert fence.size(manifest.text) <= budget
    assert manifest.text.count("</hardwon-lessons>") == bool(manifest.text)
    assert sorted([*forms(manifest), *reasons(manifest)]) == sorted(each.id for each in items)


@given(many, budgets, st.dictionaries(st.sampled_from("abcd"), st.booleans()))
def test_a_manifest_never_holds_or_names_a_draft(items, budget, switches):
    text = manifest_of(items, budget, switches=switches).text
    assert not [each.id for each in items if each.status in ("proposed", "rejected") and each.id in text]


@given(many, st.lists(fields, min_size=1, max_size=4), words, st.sampled_from([None, 1]), st.integers(0, 300))
def test_required_items_that_fit_are_always_whole(others, rows, occasion, limit, slack):
    fixed = {"status": "admitted", "required": True, "workflow": None}
    required = [item(f"must{n}", **row | fixed | {"name": "abcd"[n]}) for n, row in enumerate(rows)]
    budget = max(MIN_BUDGET, budget_for(required) + slack)
    off = dict.fromkeys("abcd", False)
    manifest = manifest_of(others + required, budget, limit, occasion, switches=off)
    assert [forms(manifest).get(each.id) for each in required] == ["whole"] * len(required)
    assert fence.size(manifest.text) <= budget


def test_the_farthest_scope_is_trimmed_first():
    skills = [skill(scope, "word " * 400, scope=scope) for scope in SCOPES]
    trimmed = [
        [each.id for each, _ in manifest_of(skills, budget).trimmed] for budget in (9000, 7500, 5000, 3000)
    ]
    assert trimmed == [[], ["org"], ["org", "repo"], ["org", "repo", "workflow"]]


def test_a_crowd_of_farther_skills_leaves_a_close_one_whole():
    crowd = [skill(f"org-{n}", "word " * 100, scope="org") for n in range(300)]
    assert forms(manifest_of([*crowd, skill("mine", "word " * 100, scope="user")]))["mine"] == "whole"


def test_long_sections_do_not_crowd_out_a_skill():
    sections = [item(f"s{n}", "word " * 20, status="synced") for n in range(200)]
    assert forms(manifest_of([skill("ship", "word " * 100), *sections]))["ship"] == "whole"


def test_a_run_can_switch_skills_by_name():
    items = [
        skill("a"),
        skill("b", off=True),
        skill("c", scope="org"),
        skill("switch", OFF_SWITCH, name="c", scope="user", off=True),
    ]
    assert list(forms(manifest_of(items))) == ["a"]
    switched = manifest_of(items, switches={"a": False, "b": True, "c": True})
    assert list(forms(switched)) == ["b", "c"]
    assert reasons(switched) == {"a": "off", "switch": "off"}
