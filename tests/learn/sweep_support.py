import json

from hardwon.learn.sweep.run import run_sweep
from hardwon.sync.run import open_workspace


def report(repo, numbers, rule="S113", *, commit=True, message="Call without a timeout"):
    """Writes one defect for each number, in a file of its own, and reads the linter's report of them."""
    return report_rules(repo, {rule: numbers}, commit=commit, message=message)


def report_rules(repo, rules, *, commit=True, message="Call without a timeout"):
    results = []
    for rule, numbers in rules.items():
        for number in numbers:
            repo.write(f"src/m{number}.py", f"get(url{number})\n")
            place = {"artifactLocation": {"uri": f"src/m{number}.py"}, "region": {"startLine": 1}}
            results.append(
                {"ruleId": rule, "message": {"text": message}, "locations": [{"physicalLocation": place}]}
            )
    if commit:
        repo.commit()
    log = {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "ruff"}}, "results": results}]}
    repo.run("case", "sighting", "import", "-", input=json.dumps(log))


def sweep(repo):
    return run_sweep(open_workspace(str(repo.root)))


def items(repo):
    return repo.json("review")["items"]


def parts(item):
    return [each["id"] for each in item["sweep"]["offered"]]


def statuses(repo, ids):
    return [repo.json("show", id)["status"] for id in ids]
