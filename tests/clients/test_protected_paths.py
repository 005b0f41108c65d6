"""Protected paths, in each real client."""

from tests.clients.harness import Shell, Write

AROUND = 'echo around > plain.txt && file=db/around.txt && cp plain.txt "$file"'


def test_a_protected_write_is_denied_allowed_once_and_a_way_around_is_reported(client, repo):
    repo.write("db/schema.sql", "create table a;\n")
    repo.run("init", "--agent", client.name)
    repo.run("profile", "protect", "db")
    repo.commit()

    run = client.run(repo, "Add a table", [Write("db/b.sql", "create table b;\n")])
    assert "a person has protected db/b.sql" in run.after(0) and not (repo.root / "db/b.sql").exists()

    [request] = repo.json("review")["items"]
    repo.run("review", "admit", request["id"])
    steps = [Write("db/b.sql", "create table b;\n"), Shell("echo drop >> db/b.sql"), Shell(AROUND)]
    run = client.run(repo, "Add a table", steps)
    assert "a person has protected" not in run.after(0) and "a person has protected" in run.after(1)
    assert (repo.root / "db/b.sql").read_text() == "create table b;\n"
    waiting = [(item["kind"], item["request"]["path"]) for item in repo.json("review")["items"]]
    assert waiting == [("allowance", "db/b.sql"), ("report", "db/around.txt")]


def test_path_guards_refuse_and_warn_and_leave_a_generator_alone(client, repo):
    repo.write("generate.sh", "echo made > deps.lock\n")
    repo.run("init", "--agent", client.name)
    lock = ("--guard-path", "*.lock", "--bad", "deps.lock", "--good", "deps.txt", "--mode", "block")
    notes = ("--guard-path", "*.md", "--new-files", "--bad", "NOTES.md", "--good", "notes.txt")
    blocking, warning = (
        repo.admit("Leave it to the generator.", *lock),
        repo.admit("Add no summaries.", *notes),
    )
    repo.commit()

    steps = [
        Write("a.lock", "1\n"),
        Shell("echo 1 > b.lock"),
        Write("NOTES.md", "Done\n"),
        Shell("sh generate.sh"),
    ]
    run = client.run(repo, "Add a dependency", steps)
    assert "Found at: a.lock" in run.after(0) and blocking in run.after(0)
    assert "Found at: b.lock" in run.after(1)
    assert "Found at: NOTES.md" in run.after(2) and warning in run.after(2)
    assert [path.name for path in repo.root.glob("*.lock")] == ["deps.lock"]
    assert (repo.root / "NOTES.md").exists()
    assert {item["request"]["path"] for item in repo.json("review")["items"]} == {"a.lock", "b.lock"}
